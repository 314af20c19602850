import { mkdtemp, readdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { shellWord } from '#core/command-words.ts'
import { scratchPrefix } from '../../../system/files/scratch.ts'
import { isHook } from '../../projects/git/hooks.ts'
import type { Program } from '../terminals/restartable-terminal.ts'

/**
 * Makes a folder of git hooks, each of which runs its namesake in the sandbox. Git itself stays outside, where it can
 * sign a commit and sign in to a remote. The caller removes the folder.
 */
export async function writeConfinedHooks(hooks: string, confine: (program: Program) => Program): Promise<string> {
  const folder = await mkdtemp(scratchPrefix('hooks'))
  for (const name of await readdir(hooks)) {
    if (name.includes('.')) continue
    const file = join(hooks, name)
    // The git that a hook itself runs is confined already. As git does, the shell runs a script with no first line.
    const plain: Program = {
      executable: { file: '/bin/sh', args: ['-c', '"$0" "$@"', file] },
      env: { GIT_CONFIG_VALUE_0: hooks },
    }
    const isOwn = await isHook(file)
    // The rest are not executable, or only Git LFS, which needs the user's sign-in and runs nothing of the project.
    const { executable, env } = isOwn ? confine(plain) : plain
    const words = [
      '/usr/bin/env',
      ...Object.entries(env).map((pair) => pair.join('=')),
      executable.file,
      ...executable.args,
    ]
    const script = `#!/bin/sh\n[ -f ${shellWord(file)} ] && [ -x ${shellWord(file)} ] || exit 0\nexec ${words.map(shellWord).join(' ')} "$@"\n`
    await writeFile(join(folder, name), script, { mode: 0o700 })
  }
  return folder
}
