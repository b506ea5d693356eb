const LOCKFILE = /(^|\/)([^/]*[.-]lock(b|\.json|\.yaml)?|go\.sum|npm-shrinkwrap\.json)$/;
const MANIFEST =
  /(^|\/)((package|composer)\.json|requirements[^/]*\.(txt|in)|pyproject\.toml|Pipfile|go\.mod|Cargo\.toml|Gemfile|pom\.xml|build\.gradle(\.kts)?|mix\.exs|pubspec\.yaml|Package\.swift|[^/]+\.csproj)$/;

/** A file in which a project lists its dependencies. */
export function isManifest(path: string): boolean {
  return MANIFEST.test(path);
}

export function isLockfile(path: string): boolean {
  return LOCKFILE.test(path);
}
