import type { Grant, Rule } from '#core/policy/rules.ts'
import { listColumn, listIn, type Statements } from './statements.ts'

/** The user's "Always allow" answers. */
export interface RuleTable {
  /** Oldest first. */
  list(): Rule[]
  add(project: string, rule: Rule): void
  remove(id: string): void
}

interface Row {
  id: string
  project: string
  folder: string
  kind: Grant['kind']
  prefix: string | null
  wide: number
  site: string | null
  tool: string | null
  created_at: number
  path: string | null
  access: 'read' | 'write' | null
}

function grantOf({ kind, prefix, wide, site, tool, path, access }: Row): Grant {
  switch (kind) {
    case 'command': {
      const words = listIn<string>(prefix) ?? []
      return wide ? { kind, prefix: words, wide: true } : { kind, prefix: words }
    }
    case 'edit':
      return { kind }
    case 'web':
      return { kind, site }
    case 'tool':
      return { kind, tool: tool ?? '' }
    case 'path':
      return { kind, path: path ?? '', access: access ?? 'read' }
  }
}

export function createRuleTable(sql: Statements): RuleTable {
  return {
    list() {
      const rows = sql.all<Row>('SELECT * FROM rules ORDER BY rowid')
      return rows.map((row) => ({ id: row.id, folder: row.folder, grant: grantOf(row), createdAt: row.created_at }))
    },

    add(project, { id, folder, grant, createdAt }) {
      sql.put<Row>('rules', {
        id,
        project,
        folder,
        kind: grant.kind,
        prefix: grant.kind === 'command' ? listColumn(grant.prefix) : null,
        wide: Number(grant.kind === 'command' && grant.wide === true),
        site: grant.kind === 'web' ? grant.site : null,
        tool: grant.kind === 'tool' ? grant.tool : null,
        created_at: createdAt,
        path: grant.kind === 'path' ? grant.path : null,
        access: grant.kind === 'path' ? grant.access : null,
      })
    },

    remove: (id) => sql.run('DELETE FROM rules WHERE id = ?', id),
  }
}
