import { atom } from 'jotai'
import { appAtom } from '../../state/app.ts'
import { folderOfAtom, sessionsAtom } from '../../state/sessions.ts'
import { withTilde } from '../../ui/format.ts'

/** The folders of the sessions in the sidebar, newest first, and the agent of the newest. */
export const recentAtom = atom((get) => {
  const { agents, home } = get(appAtom)
  const demo = agents.find((agent) => agent.demo)
  const past = [...get(sessionsAtom).values()]
    .filter(({ agent, archived }) => agent !== demo?.id && !archived)
    .sort((a, b) => b.createdAt - a.createdAt)
  const folders = new Set(past.map(get(folderOfAtom)))
  return { folders: [...folders].map((folder) => withTilde(home, folder)), agent: past[0]?.agent }
})
