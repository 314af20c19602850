import { ok } from '#core/result.ts'
import { findFolder } from '../../system/files/folder.ts'
import { createRuleAdvice } from '../sessions/rule-advice.ts'
import type { Handlers } from './handlers.ts'
import type { Services } from './services.ts'

export function ruleHandlers({
  rules,
  store,
  sessions,
  projects,
  paths,
}: Pick<Services, 'rules' | 'store' | 'sessions' | 'projects' | 'paths'>) {
  const advice = createRuleAdvice({ store, sessions, projects, rules, home: paths.home })

  return {
    suggestRules: async ({ project }) => ok(await advice.suggest(project)),
    weighRule: async ({ folder, grant, replacing }) => ok(await advice.weigh(folder, grant, replacing)),

    async addRule({ folder: typed, grant, replacing }) {
      const folder = await findFolder(typed, paths.home)
      if (!folder.ok) return folder
      // Both are written in one commit.
      const removing = replacing === undefined ? undefined : rules.remove(replacing)
      rules.add(folder.value, [grant])
      await store.unlessStalled(removing)
      return ok()
    },

    async removeRule({ rule }) {
      await rules.remove(rule)
      return ok()
    },
  } satisfies Partial<Handlers>
}
