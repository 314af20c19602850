import { defineVisualizer } from '../define.ts'
import { Failure, useText } from '../parts/outcome.tsx'
import { SkillList } from '../parts/skill-list.tsx'

/** A skill that the agent loads is shown as one that a message activates. */
export const skill = defineVisualizer({
  id: 'skill',
  actionKinds: ['InvokeSkillAction'],
  observationKinds: ['InvokeSkillObservation'],
  Body({ action, observation }) {
    const result = observation?.observation
    const content = useText(result?.is_error ? undefined : result)
    const name = action?.action.name ?? result?.skill_name ?? ''
    const owner = action?.id ?? observation?.action_id ?? ''
    return (
      <>
        <SkillList title="Invoked Skill Knowledge" owner={owner} skills={[{ name, content }]} />
        <Failure result={result} />
      </>
    )
  },
})
