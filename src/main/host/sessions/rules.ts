import { randomUUID } from 'node:crypto'
import { type Grant, isSameGrant, type Rule } from '#core/policy/rules.ts'
import { ok, type Result } from '#core/result.ts'
import { createSignal } from '#core/signal.ts'
import { isWithin } from '../../system/files/folder.ts'
import type { Projects } from '../projects/projects.ts'
import type { Store } from '../store/store.ts'

/**
 * The user's "Always allow" answers. Each belongs to a project, and holds in one folder of its checkout and in the same
 * folder of every worktree. They live in the data folder, never in a repository, which could grant itself.
 */
export interface Rules {
  list(): Rule[]
  grantsIn(folder: string): Grant[]
  /** Those of any folder of a project. One sandbox takes in a whole workspace, so all of them hold for it. */
  grantsOf(project: string): Grant[]
  add(folder: string, grants: Grant[]): void
  remove(id: string): Promise<void>
  onChange(listener: () => void): () => void
}

export async function loadRules(store: Store, projects: Projects): Promise<Result<Rules>> {
  const stored = await store.read('rules')
  if (!stored.ok) return stored
  const changed = createSignal()
  let rules = stored.value

  function grantsIn(folder: string): Grant[] {
    const inCheckout = projects.checkoutFolderOf(folder)
    return rules.filter((rule) => rule.folder === inCheckout).map(({ grant }) => grant)
  }

  return ok({
    list: () => rules,
    grantsIn,

    grantsOf(project) {
      const inside = rules.filter(({ folder }) => isWithin(project, folder))
      // A repository inside another is a project of its own.
      const own = inside.filter(({ folder }) => folder === project || projects.findProjectFolder(folder) === project)
      return own.map(({ grant }) => grant)
    },

    onChange: changed.subscribe,

    add(folder, grants) {
      const { project } = projects.workspaceAt(folder)
      for (const grant of grants) {
        const isKnown = grantsIn(folder).some((known) => isSameGrant(known, grant))
        if (isKnown) continue
        const rule = { id: randomUUID(), folder: projects.checkoutFolderOf(folder), grant, createdAt: Date.now() }
        rules = [...rules, rule]
        void store.write({ op: 'rule', project, rule })
      }
      void store.settled().then(() => changed.emit())
    },

    async remove(id) {
      rules = rules.filter((rule) => rule.id !== id)
      await store.write({ op: 'delete-rule', id })
      changed.emit()
    },
  })
}
