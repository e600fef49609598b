// Preloaded into yaml-language-server, to turn its fixed 200 ms wait after an edit into none.
const { setTimeout: original } = globalThis;
globalThis.setTimeout = (callback, delay, ...args) => original(callback, delay === 200 ? 0 : delay, ...args);
