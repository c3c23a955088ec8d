// Serves a soljson.js: a line of standard JSON in, a line out, until standard input closes.
// The arguments are its path and the version that it should be.
"use strict";
const fs = require("fs");
const path = require("path");
const readline = require("readline");
const vm = require("vm");

const [, file, version] = process.argv;
const codeCache = `${file}.v8-${process.versions.v8}-${process.arch}`;

// Standard output carries answers only, whatever the compiler prints.
const answer = process.stdout.write.bind(process.stdout);
process.stdout.write = process.stderr.write.bind(process.stderr);

function fail(message) {
  fs.writeSync(2, `${message}\n`);
  process.exit(1);
}

// Node would quote the offending line, which can be megabytes long.
process.on("uncaughtException", (error) => fail(`${file} cannot be run: ${error}`));

function readIfPresent(name) {
  return fs.existsSync(name) ? fs.readFileSync(name) : undefined;
}

// Other processes may be reading it. A cache that can't be written only costs time.
function save(name, data) {
  const scratch = `${name}.${process.pid}`;
  try {
    fs.writeFileSync(scratch, data);
    fs.renameSync(scratch, name);
  } catch {}
}

// Newer builds start by unpacking their WebAssembly, which takes half of a cold start, so that is done only once.
function sourceAndBinary() {
  const [glue, binary] = [readIfPresent(`${file}.glue`), readIfPresent(`${file}.wasm`)];
  if (glue && binary) return [glue.toString(), binary];
  const source = fs.readFileSync(file, "utf8");
  const opening = /^Module\["wasmBinary"\] = (?=\(function ?\(source, uncompressedSize\))/m.exec(source.slice(0, 1000));
  const call = source.indexOf("\n})(");
  if (!opening || call < 0) return [source, undefined];
  const end = source.indexOf(";", call);
  const unpacked = vm.runInThisContext(source.slice(opening.index + opening[0].length, end));
  const rest = source.slice(0, opening.index) + source.slice(end);
  save(`${file}.wasm`, unpacked);
  save(`${file}.glue`, rest);
  return [rest, unpacked];
}

const [source, wasmBinary] = sourceAndBinary();
// Older builds are 8 MB of JavaScript, and V8's code cache takes two thirds off their cold start.
const cachedData = readIfPresent(codeCache);
const script = new vm.Script(`(function (Module, module, exports, require, __dirname, __filename) {${source}\n})`, { cachedData });
let codeIsCached = cachedData !== undefined && !script.cachedDataRejected;
const loaded = { exports: {} };
script.runInThisContext()(wasmBinary && { wasmBinary }, loaded, loaded.exports, require, path.dirname(file), file);
const solc = loaded.exports;

// The first that this release has of the names that a function has gone by.
function bind(names, result, parameters) {
  const name = names.find((name) => `_${name}` in solc);
  return name && solc.cwrap(name, result, parameters);
}

const actualVersion = bind(["solidity_version", "version"], "string", [])();
if (actualVersion.split(/[-+]/)[0] !== version) fail(`${file} is solc ${actualVersion}, not ${version}`);

// Text goes on the compiler's heap, since a large project would overflow its stack.
function callWithText(names, text, ...numbers) {
  const bytes = Buffer.from(`${text}\0`);
  const pointer = bind(["solidity_alloc", "malloc"], "number", ["number"])(bytes.length);
  if (!pointer) throw new Error("out of memory");
  solc.HEAPU8.set(bytes, pointer);
  const start = bind(names, "number", ["number", ...numbers.map(() => "number")])(pointer, ...numbers);
  const output = Buffer.from(solc.HEAPU8.subarray(start, solc.HEAPU8.indexOf(0, start))).toString();
  bind(["solidity_reset", "free"], null, ["number"])(pointer);
  return output;
}

function compile(input) {
  const names = ["solidity_compile", "compileStandard"];
  return names.some((name) => `_${name}` in solc) ? callWithText(names, input, 0, 0) : compileLegacy(input);
}

readline.createInterface({ input: process.stdin }).on("line", (input) => {
  try {
    const output = compile(input);
    // After a compilation the cache holds the functions that matter. After the answer this process may be killed.
    if (!codeIsCached) save(codeCache, script.createCachedData());
    codeIsCached = true;
    answer(`${output.replace(/[\r\n]/g, " ")}\n`);
  } catch (error) {
    // The compiler's memory can't be trusted after an exception.
    fail(`the compiler crashed: ${error}`);
  }
});
