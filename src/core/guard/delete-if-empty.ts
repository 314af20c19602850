import type { ShellFolders } from '../shell/paths.ts'
import type { Step } from '../shell/walk/scope.ts'
import { walk } from '../shell/walk/walk.ts'
import { emptiedFolder, shown } from './places.ts'
import { deleted, protectedTarget } from './recursive-delete.ts'

const IF_EMPTY = 'If a variable or a substitution in this command is empty,'
// biome-ignore lint/suspicious/noTemplateCurlyInString: it is shell syntax
const REMEDY = 'Writing it as ${name:?} would stop the command instead.'

/**
 * Why to ask about a line such as `rm -rf "$dir"/*`, which is harmless only while its variables have values. `steps`
 * are those of the ordinary walk.
 */
export function deleteIfEmpty(line: string, steps: Step[], folders: ShellFolders): string | undefined {
  const deletes = steps.some((step) => step.kind === 'command' && deleted(step.program, step.args).length > 0)
  if (!deletes) return undefined

  const worst = walk(line, folders, { assumesEmpty: true })
  const notLeft = new Set<string>()
  for (const step of worst.steps) {
    if (step.kind === 'empty_cd') notLeft.add(step.cwd)
    const target = protectedTarget(step, folders)
    if (target) return `${IF_EMPTY} it deletes ${target} or what is in it. ${REMEDY}`
    const folder = emptiedBy(step).find((emptied) => notLeft.has(emptied))
    if (folder) return `${IF_EMPTY} cd stays where it is, and it deletes everything in ${shown(folder)}. ${REMEDY}`
  }
  return worst.problem === 'size' ? 'This command deletes files, and is too long for the guard to check.' : undefined
}

function emptiedBy(step: Step): string[] {
  if (step.kind !== 'command') return []
  const operands = deleted(step.program, step.args).filter((operand) => operand !== '')
  return operands.map((operand) => emptiedFolder(operand, step.cwd))
}
