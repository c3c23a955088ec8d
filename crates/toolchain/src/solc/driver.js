// Serves the soljson.js named on the command line: a line of standard JSON in, a line out, until standard input closes.
"use strict";
const fs = require("fs");
const path = require("path");
const readline = require("readline");
const vm = require("vm");

const file = process.argv[1];
// Standard output carries answers only.
console.log = console.error;

function loadCompiler() {
  const wrapped = `(function (module, exports, require, __dirname, __filename) {${fs.readFileSync(file, "latin1")}\n})`;
  const loaded = { exports: {} };
  new vm.Script(wrapped, { filename: file }).runInThisContext()(loaded, loaded.exports, require, path.dirname(file), file);
  return loaded.exports;
}

const solc = loadCompiler();

function compile(input) {
  const entry = "_solidity_compile" in solc ? "solidity_compile" : "compileStandard";
  const output = solc.cwrap(entry, "string", ["string", "number", "number"])(input, 0, 0);
  if ("_solidity_reset" in solc) solc._solidity_reset();
  return output;
}

readline.createInterface({ input: process.stdin }).on("line", (input) => {
  try {
    process.stdout.write(compile(input).replace(/[\r\n]/g, " ") + "\n");
  } catch (error) {
    // The compiler's memory can't be trusted after an exception.
    fs.writeSync(2, `the compiler crashed: ${error}\n`);
    process.exit(1);
  }
});
