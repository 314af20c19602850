import './parts.css'
import { ChevronDown, ChevronRight } from 'lucide-react'
import type { Skill } from '#core/transcript/entry.ts'
import { useDisclosure } from '../../state/transcript-scope.ts'
import { Prose } from './prose.tsx'

function SkillRow({ id, name, content }: Skill & { id: string }) {
  const [open = false, choose] = useDisclosure(id)
  if (content === '') return <li className="mono">{name}</li>
  return (
    <li>
      <button type="button" className="row mono" aria-expanded={open} onClick={() => choose(!open)}>
        {open ? <ChevronDown /> : <ChevronRight />}
        {name}
      </button>
      {open && <Prose className="boxed" label={name} text={content} />}
    </li>
  )
}

/** Skills by name, each opening on what it told the agent. `owner` is the id of the message or step. */
export function SkillList({ title, owner, skills }: { title: string; owner: string; skills: readonly Skill[] }) {
  if (skills.length === 0) return null
  return (
    <div className="skill-list">
      <p className="muted small">{title}</p>
      <ul aria-label={title}>
        {skills.map((skill, index) => {
          const id = `skill:${owner}:${index}`
          return <SkillRow key={id} id={id} {...skill} />
        })}
      </ul>
    </div>
  )
}
