import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { type InstalledExperience, type Offer, PACKAGE_EXTENSION } from '../../../../shared/protocol/library.js';
import { useAnswer } from '../hooks.js';
import { LinkCard } from '../library/link-card.js';
import { packageOf, upload } from '../library/upload.js';
import { overview, post, refresh } from '../state.js';
import { Button, FileButton } from '../ui/button.js';
import { ask } from '../ui/dialog.js';
import { Icon } from '../ui/icon.js';
import { announce, attempt } from '../ui/notices.js';
import { Badge, Card, Empty, Screen } from '../ui/parts.js';
import { percent, sentenceCase } from '../words.js';

type Listing = { name: string; installed: InstalledExperience[] };

export function LibraryScreen(): VNode {
  const installed = useAnswer<Listing>('library').answer?.installed;
  const offers = useAnswer<{ offers: Offer[] }>('experiences').answer?.offers ?? [];
  const [sent, setSent] = useState<number | null>(null);
  const stop = useRef<AbortController | null>(null);
  const install = async (packed: Blob): Promise<void> => {
    if (stop.current) throw new Error('Wait for the upload that is under way.');
    stop.current = new AbortController();
    setSent(0);
    try {
      const answer = await upload<Listing>('library/install', packed, setSent, stop.current.signal);
      const { current } = answer.installed.find(({ name }) => name === answer.name) as InstalledExperience;
      announce(`Version ${current.number} of ${answer.name} is installed.`);
    } finally {
      stop.current = null;
      setSent(null);
      await refresh();
    }
  };
  const choosers = (
    <>
      <FolderButton onFiles={(files) => install(packageOf(files))} />
      <FileButton accept={PACKAGE_EXTENSION} onFile={install}>
        Install a package
      </FileButton>
    </>
  );
  return (
    <Screen
      title="Library"
      lead="Install experiences on the master. To update one, install it again."
      actions={choosers}
    >
      {sent !== null && (
        <div class="job">
          <div>
            <p role="status">{sent < 1 ? `Sending: ${percent(sent)}` : 'Building it and trying it out'}</p>
            <progress aria-label="Upload" max={1} value={sent} />
          </div>
          <Button icon="close" needs="nothing" disabled={sent >= 1} onPress={() => stop.current?.abort()}>
            Cancel
          </Button>
        </div>
      )}
      <div class="split flowing">
        {installed?.length === 0 ? (
          <Empty
            icon="shelf"
            title="Nothing is installed yet"
            text={`Choose the folder that holds an experience, or a ${PACKAGE_EXTENSION} file from its designer. It is then kept with this room, with its libraries and assets.`}
          />
        ) : (
          <div class="stack">
            {installed?.map((each) => (
              <InstalledCard key={each.name} {...each} offer={offers.find(({ name }) => name === each.name)} />
            ))}
          </div>
        )}
        <div class="side">
          <LinkCard holder="staff" />
        </div>
      </div>
    </Screen>
  );
}

function FolderButton({ onFiles }: { onFiles(files: File[]): unknown }): VNode {
  return (
    <label class="button primary">
      <Icon name="upload" />
      Install a folder
      <input
        class="unseen"
        type="file"
        ref={(input) => input?.setAttribute('webkitdirectory', '')}
        onChange={({ currentTarget: input }) => {
          const files = [...(input.files ?? [])];
          if (files.length > 0) void attempt(() => onFiles(files));
          input.value = '';
        }}
      />
    </label>
  );
}

function InstalledCard({ name, current, previous, offer }: InstalledExperience & { offer?: Offer }): VNode {
  const { game } = overview();
  const title = offer?.title ?? sentenceCase(name);
  const isOn = game.experience === name && game.state !== 'stopped';
  const installedAt = new Date(current.installedAt).toLocaleString(undefined, {
    dateStyle: 'medium',
    timeStyle: 'short',
  });
  const size =
    current.bytes < 2 ** 20 ? `${Math.ceil(current.bytes / 1024)} kB` : `${(current.bytes / 2 ** 20).toFixed(1)} MB`;
  const confirm = (route: string, question: string, text: string, action: string): void =>
    ask({
      title: question,
      body: <p>{text}</p>,
      action,
      isDangerous: true,
      onConfirm: () => post(`library/${route}`, { name }),
    });
  return (
    <Card title={title} aside={isOn && <Badge tone="pass">Playing</Badge>}>
      <div class="installed">
        <img src={offer?.picture} alt="" />
        <div>
          {offer?.summary && <p lang={offer.language}>{offer.summary}</p>}
          <small>
            {name} · version {current.number} · {size} · {installedAt}
          </small>
        </div>
      </div>
      <div class="row">
        <Button icon="play" label={`Play ${title}`} onPress={() => post('play', { experience: name })}>
          Play
        </Button>
        {previous && (
          <Button icon="undo" needs="master" onPress={() => post('library/revert', { name })}>
            Use version {previous.number}
          </Button>
        )}
        <div class="row tight push">
          <Button
            look="quiet"
            needs="master"
            onPress={() =>
              confirm(
                'forget',
                `Reset ${title}?`,
                'Its settings and its saved data, such as scores, are lost.',
                'Reset',
              )
            }
          >
            Reset
          </Button>
          <Button
            icon="bin"
            look="quiet"
            needs="master"
            label={`Remove ${title}`}
            onPress={() =>
              confirm(
                'remove',
                `Remove ${title}?`,
                'Its versions are deleted. Its settings and scores stay, in case you install it again.',
                'Remove',
              )
            }
          />
        </div>
      </div>
    </Card>
  );
}
