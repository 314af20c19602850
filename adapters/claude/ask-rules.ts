import { z } from 'zod'
import { listOf } from '../lenient.ts'
import type { Control } from './control.ts'

const ruleList = z.object({ state: z.object({ rules: listOf(z.object({ behavior: z.string(), rule: z.string() })) }) })

/**
 * Whether one of the user's ask rules may apply to a part of a compound command, which Claude does not say.
 * The rules are fetched each time, as they can be edited at any moment. In doubt, the answer is yes.
 */
export function mayMatchAskRule(control: Control, tool: string, command: string): Promise<boolean> {
  return new Promise((resolve) => {
    control.request({ subtype: 'list_permission_rules' }, (reply) => {
      const rules = reply.ok ? ruleList.safeParse(reply.value).data?.state.rules : undefined
      resolve(rules?.some(({ behavior, rule }) => behavior === 'ask' && resembles(rule, tool, command)) ?? true)
    })
  })
}

/** A rule such as `Bash(git push:*)` resembles any command that holds all of its words. */
function resembles(rule: string, tool: string, command: string): boolean {
  const [, ruleTool, pattern = ''] = /^(\w+)(?:\((.*)\))?$/s.exec(rule) ?? []
  // Monitor runs its command under the rules for Bash.
  if (ruleTool !== tool && !(ruleTool === 'Bash' && tool === 'Monitor')) return false
  const unquoted = (text: string) => text.replace(/["'\\]/g, '')
  const text = unquoted(command)
  return unquoted(pattern)
    .split(/:\*|[\s*]/)
    .every((word) => text.includes(word))
}
