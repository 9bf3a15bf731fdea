// A slow network, for --hold-reads and --hold-writes. A write reaches the server late, and a read
// comes back late, with what was true before.

const quickFetch = fetch;
const [READS_MS, WRITES_MS] = HELD_MS;
const hold = (ms) => new Promise((resume) => setTimeout(resume, ms * (0.5 + Math.random() / 2)));

window.fetch = async (url, options) => {
  const reads = (options?.method ?? "GET") === "GET" || /actions\/(get|list)_/.test(url);
  if (!reads) await hold(WRITES_MS);
  const reply = await quickFetch(url, options);
  if (reads) await hold(READS_MS);
  return reply;
};
