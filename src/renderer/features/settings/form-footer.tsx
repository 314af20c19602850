import { Button } from '../../ui/button.tsx'

/** The last row of a form in Settings: why it was refused, and its two buttons. */
export function FormFooter({ error, action, onCancel }: { error?: string; action: string; onCancel(): void }) {
  return (
    <div className="row">
      <span className="grow error" role="alert">
        {error}
      </span>
      <Button onClick={onCancel}>Cancel</Button>
      <Button type="submit" look="primary">
        {action}
      </Button>
    </div>
  )
}
