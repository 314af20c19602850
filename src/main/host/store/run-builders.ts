import { formatOf } from '#adapters/registry.ts'
import { builtInBuilder, isAddonsTag, type RunBuilder, runTag, sandboxedBuilder } from '#core/parsers/run-builder.ts'
import type { AddonParser, ParserMistake } from '#core/parsers/sandboxed.ts'
import type { Run } from './log-table.ts'
import { createParserSandbox } from './parsers/sandbox.ts'
import type { Statements } from './statements.ts'

export interface ParserOptions {
  /** The path of the parsers' thread. Without it, only the built-in parsers are used. */
  script?: string
  onMistake?(mistake: ParserMistake): void
}

type RunOf = Pick<Run, 'agent' | 'format'>

/** Chooses each run's parser: an addon's for the run's agent, or else that of the run's format. */
export interface RunBuilders {
  /** The caller closes it. */
  open(run: RunOf): RunBuilder
  /** Whether another parser than today's made the run's stored items. */
  isStale(run: Run): boolean
  /** Whether an addon's parser has made the run's items, or would make them now. */
  isAddons(run: Run): boolean
  /** Gives the sessions whose parser is now another. */
  setParsers(parsers: AddonParser[]): string[]
  close(): void
}

/** The parsers in use are kept in `addon_parsers`, so that a reader with no host sees what the window saw. */
export function createRunBuilders(sql: Statements, { script, onMistake }: ParserOptions): RunBuilders {
  const sandbox = script === undefined ? undefined : createParserSandbox(script)

  function parserOf<Row>({ agent = '', format }: RunOf, columns: string): Row | undefined {
    if (!sandbox || formatOf(format).imported) return undefined
    return sql.get<Row>(`SELECT ${columns} FROM addon_parsers WHERE agent = ?`, agent)
  }

  return {
    close: () => sandbox?.close(),

    open(run) {
      const format = formatOf(run.format)
      const parser = parserOf<AddonParser>(run, '*')
      if (!parser || !sandbox) return builtInBuilder(format)
      return sandboxedBuilder(format, parser, sandbox.open(parser), onMistake)
    },

    isStale: (run) => run.parser !== runTag(formatOf(run.format), parserOf<AddonParser>(run, 'version')?.version),

    isAddons: (run) => isAddonsTag(run.parser ?? '') || parserOf(run, 'version') !== undefined,

    setParsers(parsers) {
      const before = sql.all<AddonParser>('SELECT agent, version FROM addon_parsers')
      const missingFrom = (others: AddonParser[]) => (parser: AddonParser) =>
        !others.some(({ agent, version }) => agent === parser.agent && version === parser.version)
      const changed = [...before.filter(missingFrom(parsers)), ...parsers.filter(missingFrom(before))]
      sql.run('DELETE FROM addon_parsers')
      for (const parser of parsers) sql.put('addon_parsers', parser)
      return [...new Set(changed.map(({ agent }) => agent))].flatMap((agent) =>
        sql.all<{ id: string }>('SELECT DISTINCT session AS id FROM runs WHERE agent = ?', agent).map(({ id }) => id),
      )
    },
  }
}
