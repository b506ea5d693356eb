import { relative } from 'node:path';
import type { DetectedCheck, Folder, Stack } from '../folder.ts';

export function goStack(folder: Folder): Stack | null {
  if (!folder.has('go.mod')) return null;
  const linted = folder.names.some((name) => name.startsWith('.golangci.'));
  return {
    toolchain: 'go',
    label: 'Go',
    // Vetting compiles every package, and unlike `go build` never leaves a binary behind.
    checks: [
      { kind: 'lint', run: 'go vet ./...' },
      ...(linted ? [{ kind: 'lint', run: 'golangci-lint run' } as const] : []),
      { kind: 'test', run: 'go test ./...' },
    ],
    setup: folder.has('go.sum') && !folder.has('vendor') ? ['go mod download'] : [],
    tools: /\b(?:go|gotestsum|golangci-lint)\b/,
    coversSubfolders: false,
  };
}

export function rustStack(folder: Folder): Stack | null {
  if (!folder.has('Cargo.toml')) return null;
  const manifest = folder.read('Cargo.toml');
  const workspace = /^\s*\[workspace[\].]/m.test(manifest);
  const scope = workspace ? ' --workspace' : '';
  const linted = folder.has('clippy.toml', '.clippy.toml') || /lints\.clippy/.test(manifest);
  const checks: DetectedCheck[] = [
    linted
      ? { kind: 'lint', run: `cargo clippy${scope} --all-targets` }
      : { kind: 'typecheck', run: `cargo check${scope} --all-targets` },
    { kind: 'test', run: `cargo test${scope}` },
  ];
  return {
    toolchain: 'rust',
    label: workspace ? 'Rust (Cargo workspace)' : 'Rust (Cargo)',
    checks,
    setup: folder.has('Cargo.lock') ? ['cargo fetch --locked'] : [],
    tools: /\bcargo\b/,
    coversSubfolders: workspace,
  };
}

export function javaStack(folder: Folder): Stack | null {
  const gradle = folder.names.some((name) => /^(?:build|settings)\.gradle(?:\.kts)?$/.test(name));
  if (!gradle && !folder.has('pom.xml')) return null;
  const maven = folder.has('pom.xml') && !(gradle && folder.has('gradlew'));
  const run = maven ? `${wrapperOr(folder, 'mvnw', 'mvn')} -B test` : `${wrapperOr(folder, 'gradlew', 'gradle')} test`;
  return {
    toolchain: 'java',
    label: maven ? 'Java (Maven)' : 'Java (Gradle)',
    checks: [{ kind: 'test', run }],
    setup: [],
    tools: /\b(?:mvnw?|gradlew?)\b/,
    coversSubfolders: true,
  };
}

function wrapperOr(folder: Folder, wrapper: string, installed: string): string {
  const holder = [...folder.upward()].find((parent) => parent.has(wrapper));
  return holder ? `${relative(folder.path, holder.path) || '.'}/${wrapper}` : installed;
}
