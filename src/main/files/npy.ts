// NumPy's .npy format, version 1.0.

/** What goes before the values of a little-endian float32 array, padded so that they start on a multiple of 64. */
export function npyHeader(shape: number[]): Uint8Array {
  const header = Buffer.alloc(128, ' ')
  header.write('\x93NUMPY\x01\x00', 'latin1')
  header.writeUInt16LE(header.length - 10, 8)
  header.write(`{'descr': '<f4', 'fortran_order': False, 'shape': (${shape.join(', ')}), }`, 10)
  header.write('\n', header.length - 1)
  return header
}
