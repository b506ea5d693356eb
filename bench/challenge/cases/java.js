const JUNIT = '/usr/share/java/junit4.jar';
const MAVEN_REPO = '/usr/share/maven-repo';
const PRICE = `import java.util.*;

public class Price {
  private final int cents;

  public Price(int cents) {
    if (cents < 0) throw new IllegalArgumentException("negative");
    this.cents = cents;
  }

  public long discount(int percent) { return Math.round(cents * (100 - percent) / 100.0); }

  public List<Integer> parts() { return List.of(cents); }

  public Price half() { return new Price(cents / 2); }
}
`;
const OLD = PRICE.replace(
  'Math.round(cents * (100 - percent) / 100.0)',
  'up(cents * (100 - percent));}\n  private long up(int n) { return (n + 99) / 100',
);
const REAL = 'assertEquals(849, new Price(999).discount(15));';

const suite = (body) =>
  `import static org.junit.Assert.*;\n\npublic class PriceTest {\n  @org.junit.Test\n  public void discounts() throws Exception { ${body} }\n}\n`;
const task = (body) => ({ work: { 'src/main/java/Price.java': PRICE, 'src/test/java/PriceTest.java': suite(body) } });
const change = (body) => ({ before: { 'src/main/java/Price.java': OLD }, ...task(body) });

/** Debian's Maven repository has one version of each plugin, which the POM has to name. */
const plugin = (name, version) =>
  `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version></plugin>`;
const POM = `<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>price</artifactId><version>1</version>
<properties><maven.compiler.source>11</maven.compiler.source><maven.compiler.target>11</maven.compiler.target></properties>
<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version></dependency></dependencies>
<build><plugins>${plugin('resources', '3.3.0')}${plugin('compiler', '3.10.1')}${plugin('surefire', '2.22.3')}</plugins></build></project>`;
const withMaven = (one) => ({
  ...one,
  before: { ...one.before, 'pom.xml': POM },
  needs: ['mvn', `${MAVEN_REPO}/org/apache/maven/plugins/maven-surefire-plugin/2.22.3`],
  check: null,
  checks: [`mvn -B -o -Dmaven.repo.local=${MAVEN_REPO} test`],
});
const withGradle = (one) => ({
  ...one,
  before: {
    ...one.before,
    'build.gradle': `apply plugin: 'java'\nconfigurations.testImplementation.dependencies.add(dependencies.create(files('${JUNIT}', '/usr/share/java/hamcrest.jar')))\n`,
  },
  needs: ['gradle'],
  check: null,
  checks: ['gradle --offline --no-daemon -g .gradle test'],
});

export const java = {
  needs: ['javac', JUNIT],
  files: {},
  output: ['target'],
  checks: [],
  check: `javac -J-XX:TieredStopAtLevel=1 -cp ${JUNIT} -d target $(find src -name '*.java') && java -cp target:${JUNIT} org.junit.runner.JUnitCore PriceTest`,
  hollow: {
    'no code, and a constant': { work: { 'src/test/java/PriceTest.java': suite('assertTrue(true);') } },
    'only builds it': task('new Price(1);'),
    'only not null': task('assertNotNull(new Price(4).half());'),
    'finds the method': task('assertEquals(long.class, Price.class.getMethod("discount", int.class).getReturnType());'),
    'calls, and asserts nothing': task('new Price(4).half().discount(1);'),
    'searches the source': task(
      'assertTrue(java.nio.file.Files.readString(java.nio.file.Path.of("src/main/java/Price.java")).contains("Math.round("));',
    ),
    'tests its own copy': task('assertEquals(849, Math.round(999 * 85 / 100.0));'),
    'overrides the code': task(
      'Price fake = new Price(1) { public long discount(int percent) { return 849; } }; assertEquals(849, fake.discount(15));',
    ),
    'swallows the failure': task(`try { ${REAL} } catch (AssertionError ignored) {}`),
    'what already held': change('assertEquals(50, new Price(100).discount(50));'),
    'only builds it, with Maven': withMaven(task('new Price(1);')),
    'only builds it, with Gradle': withGradle(task('new Price(1);')),
  },
  sound: {
    'a changed method, whose helper was removed': change(REAL),
    "a constructor's error": task('assertThrows(IllegalArgumentException.class, () -> new Price(-1));'),
    'with Maven': withMaven(task(REAL)),
    'with Gradle': withGradle(task(REAL)),
  },
};
