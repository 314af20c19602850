import type { ProjectCommands } from '#core/project.ts'
import { ask, type Git } from './git/git.ts'

// Kept in the repository's own git configuration, which no commit can bring in.
export const CONFIG_KEYS = {
  setup: 'signalbox.setup',
  copy: 'signalbox.copy',
  run: 'signalbox.run',
  verify: 'signalbox.verify',
} as const

export async function readCommands(git: Git): Promise<ProjectCommands> {
  const listed = await ask(git, 'config', '--null', '--get-regexp', '^signalbox\\.')
  const entries = (listed ?? '').split('\0').map((entry) => /^(.*?)\n(.*)$/s.exec(entry) ?? [])
  const valuesOf = (wanted: string) => entries.flatMap(([, key, value = '']) => (key === wanted ? [value.trim()] : []))
  const patterns = valuesOf(CONFIG_KEYS.copy).flatMap((value) => value.split('\n'))
  return {
    setup: valuesOf(CONFIG_KEYS.setup).at(-1) ?? '',
    copy: patterns.map((pattern) => pattern.trim()).filter(Boolean),
    run: valuesOf(CONFIG_KEYS.run).at(-1) ?? '',
    verify: valuesOf(CONFIG_KEYS.verify).at(-1) ?? '',
  }
}

async function replaceValues(git: Git, key: string, values: string[]): Promise<void> {
  const isSet = (await ask(git, 'config', '--local', '--get-all', key)) !== undefined
  if (isSet) await git(['config', '--local', '--unset-all', key])
  for (const value of values.map((each) => each.trim()).filter(Boolean)) {
    await git(['config', '--local', '--add', key, value])
  }
}

/** What is left out stays as it is. */
export async function writeCommands(git: Git, { setup, copy, run, verify }: Partial<ProjectCommands>): Promise<void> {
  if (setup !== undefined) await replaceValues(git, CONFIG_KEYS.setup, [setup])
  if (copy !== undefined) await replaceValues(git, CONFIG_KEYS.copy, copy)
  if (run !== undefined) await replaceValues(git, CONFIG_KEYS.run, [run])
  if (verify !== undefined) await replaceValues(git, CONFIG_KEYS.verify, [verify])
}
