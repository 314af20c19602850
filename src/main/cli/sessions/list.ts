import type { Paths } from '../../system/paths.ts'
import { print, printJson, table } from '../output.ts'
import { askRunningHost } from '../running-host.ts'
import { describeSession, type KnownSession } from './describe.ts'

async function printSessions(known: KnownSession[], json: boolean): Promise<number> {
  const sessions = known.toSorted((a, b) => b.updatedAt - a.updatedAt).map(describeSession)
  const rows = sessions.map(({ id, agent, folder, title, archived }) => [
    id,
    agent,
    folder,
    (title || '(untitled)') + (archived ? ' (archived)' : ''),
  ])
  if (json) await printJson(sessions)
  else if (rows.length === 0) await print('No sessions yet. `signalbox FOLDER` starts one.\n')
  else await print(table([['ID', 'AGENT', 'FOLDER', 'TITLE'], ...rows]))
  return 0
}

export async function listSessions(paths: Paths, json: boolean): Promise<number> {
  const live = await askRunningHost(paths, (client) => client.call('listSessions', {}))
  if (live) return printSessions(live, json)
  // The reader brings every agent's parser, so it is loaded only where no host answers.
  const { withReader } = await import('../stored.ts')
  return withReader(paths, (reader) => printSessions(reader.sessions(), json))
}
