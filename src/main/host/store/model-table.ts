import type { ModelChoice } from '#core/session/session.ts'
import { listColumn, listIn, type Statements } from './statements.ts'

/** The models that each agent last listed. */
export interface ModelTable {
  byAgent(): Map<string, ModelChoice[]>
  replace(agent: string, models: ModelChoice[]): void
  /** By agent, the model that it last used when none was chosen. */
  defaults(): Map<string, string>
  saveDefault(agent: string, model: string): void
}

interface Row {
  agent: string
  position: number
  id: string
  name: string
  description: string | null
  efforts: string | null
}

function modelOf({ id, name, description, efforts }: Row): ModelChoice {
  return { id, name, description: description ?? undefined, efforts: listIn(efforts) }
}

export function createModelTable(sql: Statements): ModelTable {
  return {
    saveDefault: (agent, model) => sql.put('default_models', { agent, model }),

    defaults() {
      const rows = sql.all<{ agent: string; model: string }>('SELECT * FROM default_models')
      return new Map(rows.map(({ agent, model }) => [agent, model]))
    },

    byAgent() {
      const rows = sql.all<Row>('SELECT * FROM models ORDER BY agent, position')
      const models = new Map<string, ModelChoice[]>()
      for (const [agent, own] of Map.groupBy(rows, (row) => row.agent)) models.set(agent, own.map(modelOf))
      return models
    },

    replace(agent, models) {
      sql.run('DELETE FROM models WHERE agent = ?', agent)
      for (const [position, { id, name, description, efforts }] of models.entries()) {
        sql.put<Row>('models', {
          agent,
          position,
          id,
          name,
          description: description ?? null,
          efforts: listColumn(efforts),
        })
      }
    },
  }
}
