const MAX_LINES = 1000;
const MAX_LINE_LENGTH = 4000;

const lines: string[] = [];

/** The end of this process's log, kept in memory for whoever cannot reach its standard error. */
export const logTail = {
  /** Takes one JSON line, as pino writes it. */
  write(line: string): void {
    if (line.length <= MAX_LINE_LENGTH) lines.push(line);
    else {
      const { level, time, name, msg } = JSON.parse(line);
      lines.push(`${JSON.stringify({ level, time, name, msg: `${String(msg).slice(0, MAX_LINE_LENGTH / 2)}…` })}\n`);
    }
    if (lines.length > MAX_LINES) lines.shift();
  },

  text: (): string => lines.join(''),

  /** The oldest first. */
  entries: (): { level: number; time: number; name: string; msg: string }[] => lines.map((line) => JSON.parse(line)),
};
