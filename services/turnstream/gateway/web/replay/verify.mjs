/**
 * Verifies a Turnstream log as docs/log-format.md specifies it: the hash chain, the signature, the
 * commitment, and a player's nonces and receipts. It knows no game, so it checks no move.
 *
 * It is one file with no dependencies, so that it can be read, copied and kept. A browser imports
 * it, and Node 20 or later runs it: `node verify.mjs --help`.
 */

const MAX_BYTES = 16 * 2 ** 20;
const ENDINGS = ["TableFinished", "TableAbandoned"];
const ENTRY_FIELDS = "actor,at,command_id,data,draws,hash,type,version";
const SEAL_FIELDS = "hash,public_key,secret,signature,type,version";
const TOKENS = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[{}]|-?\d[\d.eE+-]*/g;

/**
 * @typedef {Record<string, any>} Line
 * @typedef {{header: Line, headerHash: string, entries: Line[], seal: Line}} Log
 * @typedef {{keys?: string[], commitment?: string, nonces?: string[], receipts?: string[]}} Known
 *   what a player knows from elsewhere than the log
 * @typedef {"chain" | "secret" | "signature" | "keys" | "commitment" | "nonces" | "receipts"} Check
 *
 * @typedef {object} Report
 * @property {boolean | null} ok null if nothing failed, but something could not be checked
 * @property {Partial<Record<Check, boolean | null>>} checks those that were tried
 * @property {string | null} reason why `ok` is not true
 * @property {number | null} badVersion the first bad line, counting the header as 0
 * @property {Log | null} log the log, if it is sound in itself as far as that could be checked
 */

/** Says why no verdict can be given. */
class Unchecked extends Error {}

class BadLine extends Error {
  /** @param {Check} check @param {number} version @param {string} reason */
  constructor(check, version, reason) {
    super(reason);
    this.check = check;
    this.version = version;
  }
}

/** @param {string} text */
const utf8 = (text) => new TextEncoder().encode(text);
/** @param {string} hex */
const fromHex = (hex) => Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));
/** @param {ArrayBuffer} bytes */
const toHex = (bytes) =>
  Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, "0")).join("");
/** @param {unknown} value */
const isHex = (value, bytes = 32) =>
  typeof value === "string" && value.length === 2 * bytes && /^[0-9a-f]*$/.test(value);
/** @param {Line | null} line @param {string} fields @returns {line is Line} */
const has = (line, fields) =>
  Object.keys(line ?? {})
    .sort()
    .join() === fields;

/** JavaScript's own order is by UTF-16 unit. @param {string} one @param {string} other */
function byCodePoint(one, other) {
  let at = 0;
  while (at < one.length && one[at] === other[at]) at++;
  return (one.codePointAt(at) ?? -1) - (other.codePointAt(at) ?? -1);
}

/** @param {any} value @returns {string} */
export function canonical(value) {
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  const keys = Object.keys(value).sort(byCodePoint);
  return `{${keys.map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`).join(",")}}`;
}

/** Gives null for a line that has no canonical form. `JSON.parse` alone would let a repeated key
 * or a fraction pass, which another reader of the same line might understand differently.
 * @returns {Line | null} */
function parse(line = "", anyNumber = false) {
  let value;
  try {
    value = JSON.parse(line);
    canonical(value);
  } catch {
    return null;
  }
  const open = [];
  for (const [token, quoted, colon] of line.matchAll(TOKENS)) {
    if (token === "{") open.push(new Set());
    else if (token === "}") open.pop();
    else if (quoted) {
      const text = JSON.parse(quoted);
      const keys = open[open.length - 1];
      if (/\p{Surrogate}/u.test(text) || (colon && keys.has(text))) return null;
      if (colon) keys.add(text);
    } else if (!anyNumber && (/[.eE]/.test(token) || !Number.isSafeInteger(+token))) return null;
  }
  return typeof value === "object" && !Array.isArray(value) ? value : null;
}

/** @param {ReadableStream} stream */
async function gather(stream) {
  const reader = stream.getReader();
  const chunks = [];
  for (let size = 0; size <= MAX_BYTES; ) {
    const { done, value } = await reader.read();
    if (done) return new Blob(chunks);
    chunks.push(value);
    size += value.length;
  }
  await reader.cancel();
  throw new Unchecked("a log may have at most 16 MiB");
}

/** @param {Blob} file */
async function unpack(file) {
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  if (first !== 0x1f || second !== 0x8b) return gather(file.stream());
  try {
    return await gather(file.stream().pipeThrough(new DecompressionStream("gzip")));
  } catch (error) {
    throw error instanceof Unchecked
      ? error
      : new Unchecked("the file cannot be unpacked to its end");
  }
}

/** The text of each line. @param {Blob} file @returns {Promise<string[]>} */
async function linesOf(file) {
  const bytes = new Uint8Array(await (await unpack(file)).arrayBuffer());
  const [first, second] = bytes;
  const wide = first === 0xfe || first === 0 ? "be" : first === 0xff || second === 0 ? "le" : "";
  const text = new TextDecoder(wide ? `utf-16${wide}` : "utf-8").decode(bytes);
  const indented = /^\s*{[ \t]*[\r\n]/.test(text);
  return text.match(indented ? /.*?[\r\n]}(?=\s*{)|.+/gs : /[^ \t\r\n][^\r\n]*/g) ?? [];
}

/** Reads as far as the first line that is not the next entry, and finds the seal.
 * @param {string[]} lines */
function read(lines) {
  const header = parse(lines[0]);
  const last = parse(lines.at(-1));
  if (header?.format !== 1) {
    if (parse(lines[0], true)?.format === 1)
      throw new Unchecked("the header has a number with no canonical form");
    const later = header?.format > 1 && header?.table_id;
    const wasLog = /^{"format":1,"table_id"/.test(lines[0]) || header?.secret || last?.secret;
    if (later || !wasLog) throw new Unchecked("the file is not a log of format 1");
    throw new BadLine("chain", 0, "the header is missing or damaged");
  }
  const entries = [];
  let line = parse(lines[1]);
  while (has(line, ENTRY_FIELDS) && line.version === entries.length + 1) {
    entries.push(line);
    line = parse(lines[entries.length + 1]);
  }
  const seal = [line, last].find(
    (one) => has(one, SEAL_FIELDS) && one.type === "seal" && isHex(one.secret),
  );
  if (!seal) throw new BadLine("chain", entries.length + 1, "the log is cut off, or not sealed");
  return { header, entries, seal, whole: lines.length === entries.length + 2 };
}

/** @param {BufferSource} key */
async function hmacWith(key) {
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  const imported = await crypto.subtle.importKey("raw", key, algorithm, false, ["sign"]);
  return (/** @type {BufferSource} */ message) => crypto.subtle.sign("HMAC", imported, message);
}

/** Follows the chain, and gives the header's hash. @param {Omit<Log, "headerHash">} log */
async function follow({ header, entries, seal }) {
  const hmac = await hmacWith(await (await hmacWith(fromHex(seal.secret)))(utf8("chain")));
  /** @param {string} before @param {Line} line */
  async function link(before, line) {
    const message = utf8(" ".repeat(32) + canonical(line));
    message.set(fromHex(before));
    return toHex(await hmac(message));
  }
  const headerHash = await link("00".repeat(32), header);
  let last = headerHash;
  for (const { hash, ...entry } of entries) {
    last = await link(last, entry);
    if (hash !== last) throw new BadLine("chain", entry.version, "its hash does not match");
  }
  return headerHash;
}

/** Gives null where WebCrypto lacks Ed25519. @param {Line} seal */
async function isSigned({ signature, ...signed }) {
  if (!isHex(signature, 64) || !isHex(signed.public_key)) return false;
  try {
    const raw = fromHex(signed.public_key);
    const key = await crypto.subtle.importKey("raw", raw, "Ed25519", false, ["verify"]);
    return await crypto.subtle.verify("Ed25519", key, fromHex(signature), utf8(canonical(signed)));
  } catch (error) {
    return /** @type {Error} */ (error).name === "NotSupportedError" ? null : false;
  }
}

/** Throws unless the log is sound in itself. @param {Blob} file */
async function open(file) {
  if (!globalThis.crypto?.subtle) throw new Unchecked("WebCrypto is not available here");
  const { header, entries, seal, whole } = read(await linesOf(file));
  const end = entries.length + 1;
  const signature = await isSigned(seal);
  if (toHex(await crypto.subtle.digest("SHA-256", fromHex(seal.secret))) !== header.commitment)
    throw new BadLine("secret", signature ? 0 : end, "the secret does not match the commitment");
  const headerHash = await follow({ header, entries, seal });
  if (!whole) throw new BadLine("chain", end, "it is missing, damaged or out of place");
  if (signature === false) throw new BadLine("signature", end, "the seal's signature is wrong");
  const last = entries.at(-1);
  if (!ENDINGS.includes(last?.type) || seal.version !== last?.version || seal.hash !== last?.hash)
    throw new BadLine("chain", end, "the seal is not that of this game's end");
  return { log: { header, headerHash, entries, seal }, signature };
}

/** The nonces that went into the seed. @param {Line[]} entries @returns {string[]} */
function noncesOf(entries) {
  const start = entries.findIndex(({ type }) => type === "TableStarted");
  return entries
    .slice(0, start < 0 ? undefined : start + 1)
    .filter(({ type }) => type === "SeatTaken" || type === "TableStarted")
    .map(({ data }) => data?.nonce);
}

/** @param {Log} log @param {Known} known @returns {Report["checks"]} */
function compare({ header, headerHash, entries, seal }, { keys, commitment, nonces, receipts }) {
  const hashes = [headerHash, ...entries.map(({ hash }) => hash)];
  const used = noncesOf(entries);
  return {
    ...(keys?.length && { keys: keys.includes(seal.public_key) }),
    ...(commitment && { commitment: commitment === header.commitment }),
    ...(nonces?.length && { nonces: nonces.every((nonce) => used.includes(nonce)) }),
    ...(receipts?.length && { receipts: receipts.every((hash) => hashes.includes(hash)) }),
  };
}

/** @type {Record<string, string>} */
const FAULTS = {
  keys: "the seal is signed by another key",
  commitment: "the log has another commitment",
  nonces: "a nonce did not go into the seed",
  receipts: "a receipt is not in the log",
};

/**
 * @param {Blob} file
 * @param {(header: Line) => Known} [knownOf] what is known of the table with that header
 * @returns {Promise<Report>}
 */
export async function verify(file, knownOf = () => ({})) {
  const nothing = { ok: null, checks: {}, badVersion: null, log: null };
  try {
    const { log, signature } = await open(file);
    const checks = { chain: true, secret: true, signature, ...compare(log, knownOf(log.header)) };
    const [failed] = Object.entries(checks).find(([, passed]) => passed === false) ?? [];
    const reason = failed ? FAULTS[failed] : signature ? null : "Ed25519 is not available here";
    return { ok: failed ? false : signature, checks, reason, badVersion: null, log };
  } catch (error) {
    if (error instanceof Unchecked) return { ...nothing, reason: error.message };
    if (!(error instanceof BadLine)) throw error;
    const { check, message: reason, version: badVersion } = error;
    return { ...nothing, ok: false, checks: { [check]: false }, reason, badVersion };
  }
}

const USAGE = `Usage: node verify.mjs FILE [options]

FILE is an exported log, or - for standard input.
  --key KEY          the host's public key in hexadecimal, or a file of its keys
  --receipt HASH     a receipt from the game
  --nonce TEXT       a nonce that you gave before the start
  --commitment HASH  the commitment that you saw before the start
All but the last can be given several times.

The exit status is 0 if the log passes, 1 if it fails, and 2 if it could not be checked.`;

/** The verdict in words. It quotes no text of the log, which could hold control characters.
 * @param {Report} report */
function inWords({ ok, checks, reason, badVersion, log }) {
  if (ok === null) return `NOT CHECKED: ${reason}`;
  if (!ok) return `FAILED${badVersion === null ? "" : ` at entry ${badVersion}`}: ${reason}`;
  const given = Object.keys(FAULTS).filter((name) => name in checks);
  const missing = Object.keys(FAULTS).filter((name) => !(name in checks));
  return [
    `PASSED: ${log?.entries.length} entries, signed by ${log?.seal.public_key}`,
    "The hash chain, the secret and the signature are sound.",
    given.length && `The log agrees with your ${given.join(", ")}.`,
    missing.length && `Not given, and so not compared: ${missing.join(", ")}.`,
    "The moves and the shuffles were not checked: `turnstream audit` does that.",
  ]
    .filter(Boolean)
    .join("\n");
}

/** @param {string} text @param {string} what */
function hashIn(text, what) {
  const digits = text.trim().toLowerCase();
  if (!isHex(digits)) throw new Unchecked(`${what} is 64 hexadecimal digits`);
  return digits;
}

/** @param {string} name @returns {Promise<any>} */
const fromNode = (name) => import(`node:${name}`);

/** @param {string} key @returns {Promise<string[]>} */
async function keysIn(key) {
  const { existsSync, readFileSync } = await fromNode("fs");
  if (!existsSync(key)) return [hashIn(key, "a key that names no file")];
  const text = (await linesOf(new Blob([readFileSync(key)]))).join("\n");
  // A log names its own key, so one given here by mistake would vouch for itself.
  if (text.includes('"signature"')) throw new Unchecked("--key names a log: take it from the host");
  const keys = text.toLowerCase().match(/\b[0-9a-f]{64}\b/g);
  if (!keys) throw new Unchecked("the file of keys holds no key");
  return keys;
}

/** @param {any} process @returns {Promise<number>} the exit status */
async function main(process) {
  const several = { type: "string", multiple: true, default: [] };
  const options = {
    key: several,
    receipt: several,
    nonce: several,
    commitment: { type: "string" },
    help: { type: "boolean" },
  };
  const { values, positionals } = (await fromNode("util")).parseArgs({
    options,
    allowPositionals: true,
  });
  if (values.help || positionals.length !== 1) {
    console.log(USAGE);
    return values.help ? 0 : 2;
  }
  const known = {
    keys: (await Promise.all(values.key.map(keysIn))).flat(),
    receipts: values.receipt.map((/** @type {string} */ one) => hashIn(one, "a receipt")),
    nonces: values.nonce,
    commitment: "commitment" in values ? hashIn(values.commitment, "a commitment") : undefined,
  };
  const [path] = positionals;
  const input = path === "-" ? process.stdin : (await fromNode("fs")).createReadStream(path);
  const file = await gather((await fromNode("stream")).Readable.toWeb(input));
  const report = await verify(file, () => known);
  console.log(inWords(report));
  return report.ok === null ? 2 : Number(!report.ok);
}

/** Runs the command, unless another program has imported this file. @param {any} process */
async function run(process) {
  const { existsSync, realpathSync } = await fromNode("fs");
  const { fileURLToPath } = await fromNode("url");
  const [script, self] = [process.argv[1], fileURLToPath(import.meta.url)];
  if (!existsSync(script) || realpathSync(script) !== realpathSync(self)) return;
  process.exitCode = await main(process).catch((error) => {
    console.log(`NOT CHECKED: ${error.message}`);
    return 2;
  });
}

const { process } = /** @type {any} */ (globalThis);
if (process?.argv?.[1]) run(process);
