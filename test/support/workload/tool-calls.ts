import { type Random, times } from './random.ts'
import { linesOf, type Writer } from './writer.ts'

/** As in real files, the output is stored twice: in `content` for the model, and in `detail` for the CLI. */
interface ToolCall {
  input: object
  content: string
  detail: object | string
  failed?: boolean
}

export const TOOL_MIX = ['Bash', 'Bash', 'Bash', 'Bash', 'Read', 'Read', 'Read', 'Edit', 'Edit', 'Grep'] as const

type Tools = Record<(typeof TOOL_MIX)[number], (chars: number, needle?: string) => ToolCall>

/** Claude Code's tools. Each makes a call whose output has about this many characters. */
export function createTools({ next, int, pick }: Random, write: Writer, cwd: string): Tools {
  return {
    Bash(chars, needle) {
      const lines = linesOf(write.logLine, chars)
      if (needle) lines.splice(lines.length >> 1, 0, `[warn] unexpected ${needle} in output`)
      const stdout = lines.join('\n')
      const command = `${pick(['npm test --', 'npx tsc --noEmit', 'git log -p --', 'node'])} ${write.file()}`
      const input = { command, description: write.title(3, 6) }
      if (!needle && chars < 10_000 && next() < 0.08) {
        return { input, content: `Exit code 1\n${stdout}`, detail: `Error: Exit code 1\n${stdout}`, failed: true }
      }
      const detail = { stdout, stderr: '', interrupted: false, isImage: false, noOutputExpected: false }
      return { input, content: stdout, detail }
    },

    Read(chars) {
      const filePath = `${cwd}/${write.file()}`
      const lines = linesOf(write.codeLine, chars)
      const file = {
        filePath,
        content: lines.join('\n'),
        numLines: lines.length,
        startLine: 1,
        totalLines: lines.length,
      }
      const content = lines.map((line, index) => `${index + 1}\t${line}`).join('\n')
      return { input: { file_path: filePath }, content, detail: { type: 'text', file } }
    },

    Edit(chars) {
      const filePath = `${cwd}/${write.file()}`
      const lines = linesOf(write.codeLine, chars * 2)
      const at = int(0, lines.length - 1)
      const removed = lines.slice(at, at + int(1, 8))
      const added = times(int(1, 14), write.codeLine)
      const [oldString, newString, originalFile] = [removed, added, lines].map((part) => part.join('\n'))
      const range = { oldStart: at + 1, oldLines: removed.length, newStart: at + 1, newLines: added.length }
      const structuredPatch = [
        { ...range, lines: [...removed.map((line) => `-${line}`), ...added.map((line) => `+${line}`)] },
      ]
      return {
        input: { replace_all: false, file_path: filePath, old_string: oldString, new_string: newString },
        content: `The file ${filePath} has been updated successfully.`,
        detail: {
          filePath,
          oldString,
          newString,
          originalFile,
          structuredPatch,
          userModified: false,
          replaceAll: false,
        },
      }
    },

    Grep(chars) {
      const lines = linesOf(write.grepLine, chars)
      const content = lines.join('\n')
      const detail = { mode: 'content', numFiles: 0, filenames: [], content, numLines: lines.length }
      return { input: { pattern: write.name(), output_mode: 'content' }, content, detail }
    },
  }
}
