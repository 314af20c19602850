import { LongText } from '../../ui/long-text.tsx'
import { defineVisualizer } from '../define.ts'
import { Outcome } from '../parts/outcome.tsx'

export const question = defineVisualizer({
  id: 'question',
  actionKinds: ['QuestionAction'],
  observationKinds: ['QuestionObservation'],
  Body({ action, observation }) {
    const answers = new Map(Object.entries(observation?.observation.answers ?? {}))
    const questions = action?.action.questions ?? [...answers.keys()].map((question) => ({ question, options: [] }))
    return (
      <>
        {questions.map(({ question, options }) => (
          <div key={question}>
            <p>{question}</p>
            <p className="muted small">{options.map(({ label }) => label).join(' · ')}</p>
            {options.map(
              ({ label, preview }) =>
                preview &&
                label === answers.get(question) && (
                  <LongText key={label} label={`Preview of ${label}`} text={preview} />
                ),
            )}
            {answers.has(question) && (
              <p>
                <span className="muted">Answer:</span> {answers.get(question)}
              </p>
            )}
          </div>
        ))}
        <Outcome result={observation?.observation} prose />
      </>
    )
  },
})
