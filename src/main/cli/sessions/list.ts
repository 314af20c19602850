import type { Paths } from '../../system/paths.ts'
import { print, printJson, table } from '../output.ts'
import { describeSession, withReader, withStatus } from '../stored.ts'

export function listSessions(paths: Paths, json: boolean): Promise<number> {
  return withReader(paths, async (reader) => {
    const sessions = (await withStatus(paths, reader.sessions())).map(describeSession)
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
  })
}
