import { spawn } from 'node:child_process'
import { mkdtemp, readdir, readFile, realpath, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Machine } from '#adapters/definition.ts'
import { head } from '#core/text.ts'
import { isMissing } from '../../system/files/folder.ts'
import { scratchPrefix } from '../../system/files/scratch.ts'
import type { Environment } from '../processes/environment.ts'
import type { Sandbox } from './sandbox/sandbox.ts'

/** A hook answers with a few lines. */
const OUTPUT_CHARS = 1024 * 1024

export interface RunMachine extends Machine {
  /** Removes the temporary files. */
  close(): Promise<void>
}

function unlessMissing<Value>(reading: Promise<Value>): Promise<Value | undefined> {
  return reading.catch((error) => {
    if (isMissing(error)) return undefined
    throw error
  })
}

/** The disk and the shell, for one run of an agent in `folder`. The shell is confined if the agent is. */
export function createRunMachine(folder: string, env: Environment, sandbox?: Sandbox): RunMachine {
  let temporaryFolder: Promise<string> | undefined

  return {
    platform: process.platform,
    list: async (path) => (await unlessMissing(readdir(path))) ?? [],
    realPath: (path) => realpath(path).catch(() => path),

    async readText(path) {
      const bytes = await unlessMissing(readFile(path))
      return bytes && new TextDecoder().decode(bytes)
    },

    async writeTemporary(name, text) {
      temporaryFolder ??= mkdtemp(scratchPrefix('run'))
      const path = join(await temporaryFolder, name)
      await writeFile(path, text)
      return path
    },

    runShell({ command, input, variables, signal }) {
      const shell = process.platform === 'win32' ? 'powershell.exe' : 'bash'
      const plain = { executable: { file: shell, args: ['-c', command] }, env: { ...env, ...variables } }
      const program = sandbox ? sandbox.confine(plain) : plain
      const child = spawn(program.executable.file, program.executable.args, { cwd: folder, env: program.env, signal })
      const output = { stdout: '', stderr: '' }
      for (const stream of ['stdout', 'stderr'] as const) {
        child[stream].setEncoding('utf8').on('data', (text: string) => {
          output[stream] = head(output[stream] + text, OUTPUT_CHARS)
        })
      }
      // A command need not read its input.
      child.stdin.on('error', () => {}).end(input)
      return new Promise((resolve) => {
        child.on('close', (code) => resolve({ code: code ?? undefined, ...output }))
        child.on('error', () => resolve({ code: undefined, ...output }))
      })
    },

    async close() {
      const path = await temporaryFolder?.catch(() => undefined)
      if (path) await rm(path, { recursive: true, force: true }).catch(() => {})
    },
  }
}
