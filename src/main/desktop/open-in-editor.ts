import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { stat } from 'node:fs/promises'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import { childEnvironment, type Environment } from '../host/processes/environment.ts'
import { findExecutable } from '../host/processes/executable.ts'

/** Tried in order when settings name none. Never the system's default for the file, which might run it. */
const USUAL_EDITORS = [
  ['code', '--goto', '{file}:{line}'],
  ['cursor', '--goto', '{file}:{line}'],
  ['codium', '--goto', '{file}:{line}'],
  ['zed', '{file}:{line}'],
  ['subl', '{file}:{line}'],
  ['idea', '--line', '{line}', '{file}'],
  ['kate', '--line', '{line}', '{file}'],
  ['gnome-text-editor', '+{line}', '{file}'],
  ['gedit', '+{line}', '{file}'],
  ...(process.platform === 'darwin' ? [['open', '-t', '{file}']] : []),
  ...(process.platform === 'win32' ? [['notepad', '{file}']] : []),
]

/** `file` must be absolute, so that it can never be taken for an option. No shell sees it. */
export async function openInEditor(
  file: string,
  line: number,
  chosen: string[] | undefined,
  login: Environment,
): Promise<Result<void>> {
  if (!(await stat(file).catch(() => undefined))) return fail(`${file} is no longer there.`)
  const env = childEnvironment(login)
  for (const [program = '', ...template] of chosen ? [chosen] : USUAL_EDITORS) {
    const editor = await findExecutable(program, env)
    if (!editor.ok) continue
    const words = template.some((word) => word.includes('{file}')) ? template : [...template, '{file}']
    const args = words.map((word) =>
      word.replace(/\{(file|line)\}/g, (_, name) => (name === 'file' ? file : String(line))),
    )
    // The editor is the user's, and outlives the app.
    const child = spawn(editor.value.file, [...editor.value.args, ...args], { env, detached: true, stdio: 'ignore' })
    child.unref()
    return once(child, 'spawn').then(
      () => ok(),
      (error) => fail(`${program} could not be started: ${messageOf(error)}.`),
    )
  }
  return fail(`${chosen ? `The editor ${chosen[0]} was not` : 'No editor was'} found. Name yours in Settings.`)
}
