// A worker that turns the module's part of the page into its bytes.

import { XzReadableStream } from "xz-decompress";
import { fromSeptets } from "./septets";

onmessage = ({ data }: MessageEvent<string>) => {
  const unpacked = new Response(new XzReadableStream(new Blob([fromSeptets(data)]).stream()));
  unpacked.arrayBuffer().then((bytes) => postMessage(bytes, { transfer: [bytes] }), reportError);
};
