import { randomUUID } from 'node:crypto'
import { tail } from '#core/text.ts'
import type { Carrier } from './carrier.ts'

/** Only the end of what a step prints is of use. A banner can be any length. */
const OUTPUT_CHARS = 16_000
/** The step in which progress is told. */
const PIECE_BYTES = 64 * 1024

/**
 * A dialogue with `sh` on the other machine. Nothing is sent before the step before has answered, since a shell reads
 * ahead. Each method rejects if the carrier ends.
 */
export interface Shell {
  /** Gives what the script printed, on either stream. Its variables stay for the next. */
  run(script: string): Promise<{ succeeded: boolean; output: string }>
  /** `file` is a word of the shell. */
  upload(file: string, bytes: Buffer, onProgress: (bytesDone: number) => void): Promise<void>
  /** Replaces the shell by a command, which is given a marker to print. What follows that is left in the output. */
  become(command: string): Promise<void>
}

export function talkToShell({ input, output }: Carrier): Shell {
  /** Gives the text up to a line that starts with the marker, and the rest of that line. */
  function readUntil(marker: string): Promise<{ before: string; rest: string }> {
    const line = new RegExp(`\n${marker}(.*)\n`)
    return new Promise((resolve, reject) => {
      let text = ''
      const onClose = () => reject(new Error('The shell has ended.'))
      function onData(chunk: Buffer): void {
        // One character for each byte, so that what is left over can be put back.
        text = tail(text, OUTPUT_CHARS) + chunk.toString('latin1')
        const found = line.exec(text)
        if (!found) return
        output.pause().off('data', onData).off('close', onClose)
        const after = text.slice(found.index + found[0].length)
        if (after !== '') output.unshift(Buffer.from(after, 'latin1'))
        resolve({ before: Buffer.from(text.slice(0, found.index), 'latin1').toString(), rest: found[1] ?? '' })
      }
      if (output.destroyed) return onClose()
      output.on('data', onData).once('close', onClose).resume()
    })
  }

  const write = (data: string | Buffer) =>
    new Promise<void>((resolve, reject) => input.write(data, (error) => (error ? reject(error) : resolve())))

  return {
    async run(script) {
      const [start, end] = [randomUUID(), randomUUID()]
      input.write(`echo ${start}; {\n${script}\n} </dev/null 2>&1; printf '\\n%s %s\\n' ${end} $?\n`)
      const { before, rest } = await readUntil(end)
      return { succeeded: rest.trim() === '0', output: before.split(start).at(-1)?.trim() ?? '' }
    },

    async upload(file, bytes, onProgress) {
      const [ready, done] = [randomUUID(), randomUUID()]
      // If the file cannot be written the shell must end, or it would take the rest of the bytes for commands.
      input.write(`printf '\\n%s\\n' ${ready}; head -c ${bytes.length} >${file} || exit 1; printf '\\n%s\\n' ${done}\n`)
      await readUntil(ready)
      async function send(): Promise<void> {
        for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
          onProgress(at)
          await write(bytes.subarray(at, at + PIECE_BYTES))
        }
      }
      await Promise.all([send(), readUntil(done)])
      onProgress(bytes.length)
    },

    async become(command) {
      const marker = randomUUID()
      input.write(`exec ${command} ${marker}\n`)
      await readUntil(marker)
    },
  }
}
