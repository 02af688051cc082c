// Pastes and drops. They go to whichever document has the focus or the pointer, so a report in the paste page's frame
// has to hand them on.

export const PASTE_FRAME = "planlint-paste";

// Calls `receive` with the files and the text of each.
export function onTransfer(receive) {
  const take = (event, files, text) => {
    event.preventDefault();
    receive({ files: [...files], text });
  };
  document.addEventListener("paste", (event) => {
    const { clipboardData, target } = event;
    const text = clipboardData.getData("text/plain");
    const hasLines = text.trim().includes("\n");
    // A word is for the field that it is pasted into.
    if (target instanceof HTMLInputElement && text && !hasLines && !text.includes("Physical Plan")) return;
    // Cells copied from a spreadsheet come with a picture of themselves.
    take(event, hasLines ? [] : clipboardData.files, text);
  });
  document.addEventListener("drop", (event) =>
    take(event, event.dataTransfer.files, event.dataTransfer.getData("text/plain")),
  );
  document.addEventListener("dragover", (event) => event.preventDefault());
}

export function relayTransfers() {
  if (window.name === PASTE_FRAME) onTransfer((transfer) => parent.postMessage(transfer, "*"));
}
