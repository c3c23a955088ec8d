// Standard JSON for the compilers before 0.4.11, which have only an older interface, without remappings.
function compileLegacy(text) {
  const input = JSON.parse(text);
  const contents = Object.fromEntries(Object.entries(input.sources).map(([name, source]) => [name, source.content]));
  const optimize = input.settings?.optimizer?.enabled ? 1 : 0;
  const old = JSON.parse(callWithText(["compileJSONMulti"], JSON.stringify({ sources: contents }), optimize));

  const errors = (old.errors ?? []).map((formattedMessage) => {
    const [, type = "Error", message = formattedMessage] = /^.*?:\d+:\d+: ([^:]+): (.*)/.exec(formattedMessage) ?? [];
    return { severity: /(^|: )Warning: /.test(formattedMessage.split("\n")[0]) ? "warning" : "error", type, message, formattedMessage };
  });
  const sources = Object.fromEntries((old.sourceList ?? []).map((name, id) => [name, { id, legacyAST: old.sources[name].AST }]));
  const contracts = {};
  for (const [qualified, contract] of Object.entries(old.contracts ?? {})) {
    const colon = qualified.lastIndexOf(":");
    (contracts[qualified.slice(0, colon)] ??= {})[qualified.slice(colon + 1)] = {
      abi: JSON.parse(contract.interface),
      evm: {
        bytecode: { object: contract.bytecode, sourceMap: contract.srcmap },
        deployedBytecode: { object: contract.runtimeBytecode, sourceMap: contract.srcmapRuntime },
      },
    };
  }
  return JSON.stringify({ errors, sources, contracts });
}
