import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../../errors.ts';
import { requestPicture } from './api.ts';
import { Modal } from './modal.tsx';
import { useFirst } from './parts.tsx';

export function Pictures({ paths }: { paths: readonly string[] }) {
  const [shown, more] = useFirst(paths, 6, 12);
  if (paths.length === 0) return null;
  return (
    <div class="pictures">
      {shown.map((path) => (
        <Picture key={path} path={path} />
      ))}
      {more}
    </div>
  );
}

/** It is small until it is clicked. */
function Picture({ path }: { path: string }) {
  const { address, problem } = usePicture(path);
  const [isLarge, setIsLarge] = useState(false);
  const name = path.slice(path.lastIndexOf('/') + 1);
  return (
    <figure>
      {address && (
        <button type="button" onClick={() => setIsLarge(true)}>
          <img src={address} alt={name} />
        </button>
      )}
      <figcaption>
        <small>{problem ? `${name}: ${problem}` : name}</small>
      </figcaption>
      {isLarge && (
        <Modal kind="drawer" title={name} onClose={() => setIsLarge(false)}>
          <div>
            <img src={address} alt={name} />
          </div>
        </Modal>
      )}
    </figure>
  );
}

function usePicture(path: string): { address?: string; problem?: string } {
  const [loaded, setLoaded] = useState({});
  useEffect(() => {
    const loading = requestPicture(path).then((blob) => URL.createObjectURL(blob));
    loading.then(
      (address) => setLoaded({ address }),
      (error: unknown) => setLoaded({ problem: messageOf(error) }),
    );
    return () =>
      void loading.then(
        (address) => URL.revokeObjectURL(address),
        () => {},
      );
  }, [path]);
  return loaded;
}
