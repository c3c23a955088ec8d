#!/usr/bin/env node
// npm's build of solc, behind as much of the native command line as forge uses.
const fs = require("fs");
const solc = require(process.env.SOLJSON);

if (process.argv.includes("--version")) {
  console.log(`solc, the solidity compiler commandline interface\nVersion: ${solc.cwrap("solidity_version", "string", [])()}`);
} else {
  const input = Buffer.concat([fs.readFileSync(0), Buffer.from([0])]);
  const pointer = solc.cwrap("solidity_alloc", "number", ["number"])(input.length);
  solc.HEAPU8.set(input, pointer);
  console.log(solc.cwrap("solidity_compile", "string", ["number", "number", "number"])(pointer, 0, 0));
}
