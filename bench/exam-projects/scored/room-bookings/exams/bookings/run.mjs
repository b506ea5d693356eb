const [file, scenario] = process.argv.slice(2);
try {
  await (await import(`./${file}.mjs`))[scenario]();
} catch (error) {
  console.log(error.message);
  process.exit(1);
}
