// Prints the errors that AsyncAPI's own parser finds in the files that it is given, as JSON.
import { readFile } from "node:fs/promises";
import { Parser } from "@asyncapi/parser";

const parser = new Parser();
const errors = [];
for (const file of process.argv.slice(2)) {
  const diagnostics = await parser.validate(await readFile(file, "utf8"));
  for (const { severity, message, path } of diagnostics) {
    if (severity === 0) errors.push(`${file}: ${path.join("/")}: ${message}`);
  }
}
console.log(JSON.stringify(errors));
