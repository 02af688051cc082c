// Runs planlint's C core. Each input gets a new instance and memory, so a failure leaves nothing behind.

import { byId } from "../html/page/dom.js";

// In pages of 64 KiB: 8 MiB, which holds the stack and the data, and 2 GiB, which keeps addresses positive.
const MEMORY = { initial: 128, maximum: 32768 };

let compiled;

export function loadCore() {
  compiled ??= (async () => {
    const text = atob(byId("module").content.textContent);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    return WebAssembly.compile(bytes);
  })();
  return compiled;
}

function importsOf(module, memory) {
  const imports = { env: { memory }, page: {}, wasi_snapshot_preview1: {} };
  // The C library refers to some system calls, which the core never makes.
  for (const { module: group, name } of WebAssembly.Module.imports(module)) {
    imports[group][name] ??= () => {
      throw name === "out_of_memory" ? new RangeError("out of memory") : new Error(`unexpected call of ${name}`);
    };
  }
  return imports;
}

// The report on a Blob. The core itself decodes the bytes, UTF-16 too.
export async function makeReport({ name, blob }, tableSizes) {
  const module = await loadCore();
  const memory = new WebAssembly.Memory(MEMORY);
  const { exports } = await WebAssembly.instantiate(module, importsOf(module, memory));
  exports._initialize();
  const arena = exports.new_arena();
  const store = (bytes) => {
    const address = exports.allocate(arena, bytes.length + 1);
    new Uint8Array(memory.buffer).set(bytes, address);
    return address;
  };
  // One byte past the limit is enough for the core to refuse a file.
  const bytes = new Uint8Array(await blob.slice(0, exports.text_limit() + 1).arrayBuffer());
  const texts = [name, tableSizes].map((text) => store(new TextEncoder().encode(text)));
  const result = exports.report(arena, ...texts, store(bytes), bytes.length);
  const [page, lacksBlocks] = new Uint32Array(memory.buffer, result, 2);
  const rest = new Uint8Array(memory.buffer, page);
  return { report: new TextDecoder().decode(rest.subarray(0, rest.indexOf(0))), lacksBlocks };
}
