import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { download, get, withQuery } from '../api.js';
import { useRepeat } from '../hooks.js';
import { overview } from '../state.js';
import { Button } from '../ui/button.js';
import { Check } from '../ui/fields.js';
import { Icon } from '../ui/icon.js';
import { Card, Screen } from '../ui/parts.js';

interface LogEntry {
  level: number;
  time: number;
  msg: string;
}

const LOG_MS = 2000;
const LINES_SHOWN = 40;
const LEVELS = { warn: 40, error: 50 };

export function SupportScreen(): VNode {
  const [images, setImages] = useState(false);
  const [entries, setEntries] = useState<LogEntry[]>([]);
  useRepeat(LOG_MS, async () => setEntries((await get<{ entries: LogEntry[] }>('log')).entries));
  return (
    <Screen
      title="Support"
      lead={`Roomlight ${overview().version}. The bundle has what someone needs to help you from afar.`}
    >
      <div class="split flowing reversed">
        <div class="side">
          <Card title="Support bundle">
            <p class="muted">
              One zip with the versions, the logs of the master and of every unit, the rig and its report. It never
              holds a token.
            </p>
            <Check
              label="Include camera images"
              hint="They show the room, and whoever is in it."
              checked={images}
              onChange={setImages}
            />
            <Button
              icon="download"
              look="primary"
              needs="master"
              onPress={() => download(withQuery('support', { images: String(images) }))}
            >
              Download the bundle
            </Button>
          </Card>
        </div>
        <Card title="The master’s log">
          {entries.length === 0 && <p class="muted">Nothing has been logged yet.</p>}
          <ul class="log">
            {entries
              .slice(-LINES_SHOWN)
              .reverse()
              .map(({ level, time, msg }) => {
                const tone = level >= LEVELS.error ? 'fail' : level >= LEVELS.warn ? 'warn' : 'info';
                return (
                  <li key={`${time} ${msg}`} class={tone}>
                    <Icon name={tone} />
                    <time>{new Date(time).toLocaleTimeString()}</time>
                    <span>{msg}</span>
                  </li>
                );
              })}
          </ul>
        </Card>
      </div>
    </Screen>
  );
}
