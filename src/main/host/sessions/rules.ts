import { randomUUID } from 'node:crypto'
import { join, relative, sep } from 'node:path'
import { z } from 'zod'
import type { Grant, Rule } from '#core/policy/rules.ts'
import { ok, type Result } from '#core/result.ts'
import { createSignal } from '#core/signal.ts'
import { readStateList } from '../store/state.ts'
import type { Store } from '../store/store.ts'

const storedRule: z.ZodType<Rule> = z.object({
  id: z.string(),
  folder: z.string(),
  grant: z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('command'), prefix: z.array(z.string()), wide: z.literal(true).optional() }),
    z.object({ kind: z.literal('edit') }),
    z.object({ kind: z.literal('web'), site: z.string().nullable() }),
    z.object({ kind: z.literal('tool'), tool: z.string() }),
  ]),
  createdAt: z.number(),
})

/** Where Claude Code keeps the worktrees that it makes of a repository. */
const CLAUDE_WORKTREE = /[\\/]\.claude[\\/]worktrees[\\/][^\\/]+/

export interface Rules {
  list(): Rule[]
  grantsIn(folder: string): Grant[]
  add(folder: string, grants: Grant[]): void
  remove(id: string): Promise<void>
  /** Each folder in `worktrees` is a worktree of this repository, and has its rules. */
  share(worktrees: string, repository: string): void
  onChange(listener: () => void): () => void
}

/** The user's "Always allow" answers. They live in the data folder, never in a repository, which could grant itself. */
export async function loadRules(store: Store): Promise<Result<Rules>> {
  const stored = await readStateList(store, 'rules', storedRule)
  if (!stored.ok) return stored
  const changed = createSignal()
  let rules: Rule[] = stored.value

  const shared = new Map<string, string>()

  /** The folder whose rules hold in this one. */
  function homeOf(folder: string): string {
    for (const [worktrees, repository] of shared)
      if (folder.startsWith(worktrees + sep))
        return join(repository, ...relative(worktrees, folder).split(sep).slice(1))
    return folder.replace(CLAUDE_WORKTREE, '')
  }

  function grantsIn(folder: string): Grant[] {
    const home = homeOf(folder)
    return rules.filter((rule) => rule.folder === home).map(({ grant }) => grant)
  }

  async function replace(next: Rule[]): Promise<void> {
    rules = next
    await store.write({ op: 'state', key: 'rules', value: JSON.stringify(rules) })
    changed.emit()
  }

  return ok({
    list: () => rules,
    grantsIn,
    share: (worktrees, repository) => void shared.set(worktrees, repository),
    add(place, grants) {
      const folder = homeOf(place)
      const known = new Set(grantsIn(folder).map((grant) => JSON.stringify(grant)))
      const fresh = grants.filter((grant) => !known.has(JSON.stringify(grant)))
      void replace([...rules, ...fresh.map((grant) => ({ id: randomUUID(), folder, grant, createdAt: Date.now() }))])
    },
    remove: (id) => replace(rules.filter((rule) => rule.id !== id)),
    onChange: changed.subscribe,
  })
}
