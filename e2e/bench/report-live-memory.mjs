// Loaded into the server. On SIGUSR2 it collects all garbage, and prints how much memory is still in use.
process.on('SIGUSR2', () => {
  for (let pass = 0; pass < 3; pass++) globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  console.log(`live bytes: ${heapUsed + external}`);
});
