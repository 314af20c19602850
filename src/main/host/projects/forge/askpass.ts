// Git and ssh run this with their question as its argument, and read the answer from its output.
import { connect } from 'node:net'
import { text } from 'node:stream/consumers'

const socket = connect(String(process.env.SIGNALBOX_ASKPASS))
socket.write(`${JSON.stringify(process.argv[2] ?? '')}\n`)
const answer: unknown = await text(socket)
  .then(JSON.parse)
  .catch(() => null)
if (typeof answer === 'string') process.stdout.write(`${answer}\n`)
else process.exitCode = 1
