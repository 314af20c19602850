import { atom } from 'jotai'
import type { Project } from '#core/project.ts'
import { appAtom } from './app.ts'
import { allProjectsAtom } from './hosts.ts'
import { newestFirstAtom } from './sessions.ts'

/** The projects that a new session can start in, the most recently used first. */
export const recentProjectsAtom = atom((get): Project[] => {
  const { agents } = get(appAtom)
  const demo = agents.find((agent) => agent.demo)
  const used = get(newestFirstAtom)
    .filter(({ agent, archived }) => agent !== demo?.id && !archived)
    .map(({ project }) => project)
  const all = [
    ...used,
    ...get(allProjectsAtom)
      .filter(({ listed }) => listed)
      .reverse(),
  ]
  return [...new Map(all.map((project) => [project.folder, project])).values()]
})
