import { Inflate } from "fflate";
import { createFailure, createSuccess, type Result } from "../../base/problem.ts";

// fflate's unzip does not identify symbolic links, decodes macOS's UTF-8 names as Latin-1, and trusts declared sizes.
// This module therefore parses the central directory itself and uses fflate only to inflate.

export const ZIP_LIMITS = { archiveBytes: 50_000_000, unpackedBytes: 100_000_000, entries: 5000 };

export interface ZipEntry {
  readonly name: string;
  readonly kind: "file" | "directory" | "link";
  readonly bytes: Uint8Array;
}

const END_OF_DIRECTORY_SIGNATURE = 0x06054b50;
const CENTRAL_HEADER_SIGNATURE = 0x02014b50;
/** Marks a 32-bit field whose value is in a Zip64 record. */
const ZIP64_SENTINEL = 0xffffffff;
/** Deflate expands at most about 1000 times, so one chunk cannot far exceed an entry's declared size. */
const INFLATE_CHUNK_BYTES = 8192;

const createTooLargeFailure = (reason: string) => createFailure("too-large", `The archive was refused: it ${reason}.`);

export const checkArchiveSize = (bytes: number): Result<null> =>
  bytes > ZIP_LIMITS.archiveBytes
    ? createTooLargeFailure(`is over ${ZIP_LIMITS.archiveBytes / 1e6} MB`)
    : createSuccess(null);

function readCentralDirectory(archive: Uint8Array) {
  const view = new DataView(archive.buffer, archive.byteOffset, archive.byteLength);
  const readUint16 = (position: number) => view.getUint16(position, true);
  const readUint32 = (position: number) => view.getUint32(position, true);
  const readUint64 = (position: number) => readUint32(position) + readUint32(position + 4) * 2 ** 32;

  let end = archive.length - 22;
  while (readUint32(end) !== END_OF_DIRECTORY_SIGNATURE)
    if (--end < archive.length - 22 - 0xffff) throw new RangeError("The end of central directory record is missing.");
  let position = readUint32(end + 16) === ZIP64_SENTINEL ? readUint64(readUint64(end - 12) + 48) : readUint32(end + 16);

  const entries = [];
  while (readUint32(position) === CENTRAL_HEADER_SIGNATURE && entries.length <= ZIP_LIMITS.entries) {
    const extraFieldsStart = position + 46 + readUint16(position + 28);
    let zip64FieldStart = extraFieldsStart;
    while (zip64FieldStart < extraFieldsStart + readUint16(position + 30) && readUint16(zip64FieldStart) !== 1)
      zip64FieldStart += 4 + readUint16(zip64FieldStart + 2);
    let zip64ValuePosition = zip64FieldStart - 4;
    const readSizeField = (offset: number) =>
      readUint32(position + offset) === ZIP64_SENTINEL
        ? readUint64((zip64ValuePosition += 8))
        : readUint32(position + offset);
    const [size, compressedSize, localHeaderOffset] = [readSizeField(24), readSizeField(20), readSizeField(42)];
    const start = localHeaderOffset + 30 + readUint16(localHeaderOffset + 26) + readUint16(localHeaderOffset + 28);
    const name = new TextDecoder().decode(archive.subarray(position + 46, extraFieldsStart));
    const isLink = (readUint16(position + 40) & 0o170000) === 0o120000;
    entries.push({
      name,
      kind: isLink ? ("link" as const) : /[\\/]$/.test(name) ? ("directory" as const) : ("file" as const),
      encrypted: (readUint16(position + 8) & 1) === 1,
      method: readUint16(position + 10),
      checksum: readUint32(position + 16),
      size,
      data: archive.subarray(start, start + compressedSize),
    });
    position = extraFieldsStart + readUint16(position + 30) + readUint16(position + 32);
  }
  if (entries.length < Math.min(readUint16(end + 10), ZIP_LIMITS.entries))
    throw new RangeError("The central directory is truncated.");
  return entries;
}

/** Throws a RangeError as soon as the output exceeds `size`. */
function inflateEntry(data: Uint8Array, size: number): Uint8Array {
  const bytes = new Uint8Array(size);
  let length = 0;
  const stream = new Inflate((chunk) => {
    bytes.set(chunk, length);
    length += chunk.length;
  });
  for (let position = 0; position < data.length; position += INFLATE_CHUNK_BYTES)
    stream.push(data.subarray(position, position + INFLATE_CHUNK_BYTES), position + INFLATE_CHUNK_BYTES >= data.length);
  return bytes;
}

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, value) => {
  for (let bit = 0; bit < 8; bit++) value = (value >>> 1) ^ (value & 1 ? 0xedb88320 : 0);
  return value;
});

function computeCrc32(bytes: Uint8Array): number {
  let crc = -1;
  for (let position = 0; position < bytes.length; position++)
    crc = (CRC_TABLE[(crc ^ (bytes[position] ?? 0)) & 0xff] ?? 0) ^ (crc >>> 8);
  return ~crc >>> 0;
}

/** Extracts every entry of `archive`, or fails as a whole. Checks `ZIP_LIMITS` before inflating anything. */
export function readZip(archive: Uint8Array): Result<ZipEntry[]> {
  const sizeCheck = checkArchiveSize(archive.length);
  if (!sizeCheck.ok) return sizeCheck;
  const damagedFailure = createFailure(
    "bad-archive",
    "The file is not a zip archive, or it is damaged. Download it again.",
  );
  try {
    const directory = readCentralDirectory(archive);
    if (directory.length > ZIP_LIMITS.entries) return createTooLargeFailure(`has over ${ZIP_LIMITS.entries} entries`);
    if (directory.reduce((sum, { size, data }) => sum + Math.max(size, data.length), 0) > ZIP_LIMITS.unpackedBytes) {
      return createTooLargeFailure(`unpacks to over ${ZIP_LIMITS.unpackedBytes / 1e6} MB`);
    }
    const entries: ZipEntry[] = [];
    for (const { name, kind, encrypted, method, checksum, size, data } of directory) {
      if (encrypted)
        return createFailure("bad-archive", "The archive has a password. Unpack it yourself, into the vault.");
      if (method !== 0 && method !== 8) {
        return createFailure(
          "bad-archive",
          `${name} is packed by a method other than Deflate. Make an ordinary zip.`,
          name,
        );
      }
      const bytes = method === 0 ? data : inflateEntry(data, size);
      if (bytes.length !== size || computeCrc32(bytes) !== checksum) return damagedFailure;
      entries.push({ name, kind, bytes });
    }
    return createSuccess(entries);
  } catch {
    // Offsets in an archive are untrusted, and one that is out of bounds throws a RangeError.
    return damagedFailure;
  }
}
