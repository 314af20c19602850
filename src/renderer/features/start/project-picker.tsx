import { useAtomValue } from 'jotai'
import { memo } from 'react'
import { nameOnHost } from '#core/session/place.ts'
import { appAtom } from '../../state/app.ts'
import { recentProjectsAtom } from '../../state/projects.ts'
import { baseName, withTilde } from '../../ui/format.ts'
import { Picker } from '../../ui/picker.tsx'

/** Choosing this gives an empty folder, for the user to fill in. */
const ANOTHER = { id: '', name: 'Another folder…' }

export const ProjectPicker = memo(function ProjectPicker(props: { folder: string; onChange(folder: string): void }) {
  const { folder, onChange } = props
  const { home } = useAtomValue(appAtom)
  const projects = useAtomValue(recentProjectsAtom)
  const isKnown = folder === '' || projects.some((project) => project.folder === folder)
  const all = isKnown ? projects : [{ folder, name: baseName(folder) }, ...projects]
  const choices = all.map((each) => ({
    id: each.folder,
    name: nameOnHost(each),
    description: withTilde(home, each.folder),
  }))
  return (
    <Picker
      label="Project"
      className="project-picker"
      side="bottom"
      value={folder}
      choices={[...choices, ANOTHER]}
      onChange={onChange}
    />
  )
})
