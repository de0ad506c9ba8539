// The command that the harness runs for each scenario. It hands the scenario to the host that run.ts started.
const response = await fetch(process.env.CONFORMANCE_RELAY, {
  method: 'POST',
  body: JSON.stringify({
    url: process.argv.at(-1),
    name: process.env.MCP_CONFORMANCE_SCENARIO,
    context: JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? '{}'),
  }),
});
console.error(await response.text());
process.exit(response.ok ? 0 : 1);
