package memory

import (
	"bytes"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestABackupIsDueOnceTheLastIsOldAndTheBankHasChanged(t *testing.T) {
	b := newBank(t)
	assert.False(t, b.BackupDue(), "nothing to back up")
	assert.Empty(t, b.backUp())
	b.load(history(1)...)
	require.NoError(t, os.Chtimes(b.Path(), hour(0), hour(0))) // two writes can share a tick of the file system's clock
	assert.True(t, b.BackupDue())
	b.backUp()

	b.now = b.now.Add(time.Hour)
	assert.False(t, b.BackupDue(), "unchanged")
	b.backUp()
	b.load(history(2)...)
	assert.False(t, b.BackupDue(), "too soon")
	b.now = b.now.Add(10 * time.Minute)
	assert.True(t, b.BackupDue())
}

func TestBackupsRotate(t *testing.T) {
	b := newBank(t)
	var backups []backup
	for _, record := range history(5) {
		b.load(record)
		b.now = b.now.Add(-time.Hour) // the newest stays, whatever the clock does
		backups = b.backUp()
	}
	var sizes []int
	for _, kept := range backups {
		_, err := kept.read(batchSize, func(events []Event) error {
			assert.Equal(t, b.events()[:len(events)], events)
			sizes = append(sizes, len(events))
			return nil
		})
		require.NoError(t, err)
	}
	assert.Equal(t, []int{5, 4, 3}, sizes)
}

func TestADamagedLogPushesOutNoBackup(t *testing.T) {
	b := usedBank(t)
	b.backUp()
	b.backUp()
	before := b.backUp()
	b.overwrite(bytes.ReplaceAll(b.bytes(), []byte(`"T-33"`), []byte(`"T-3#"`)))

	require.ErrorIs(t, b.Backup(t.Context()), ErrDamaged)
	after, err := b.backups()
	require.NoError(t, err)
	assert.Equal(t, before, after)
	assert.Equal(t, 40, b.repair().Events)
}

func TestAnOlderFilePushesOutNoBackup(t *testing.T) {
	b, records := newBank(t), history(2)
	b.load(records[0])
	older := b.bytes()
	b.load(records[1])
	b.backUp()
	b.overwrite(older)
	for range 2 * keptBackups {
		b.backUp()
	}

	assert.True(t, b.check().Damaged())
	assert.False(t, b.repair().EndKnown, "more may have been written after the backup")
	assert.Equal(t, []string{"T-1", "T-0"}, b.list(Filter{}))
}

func TestASpoiledBackupGivesTheLinesThatItStillHas(t *testing.T) {
	b := usedBank(t)
	path := b.backUp()[0].path
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	content[len(content)/2] ^= 0x80
	require.NoError(t, os.WriteFile(path, content[:len(content)-9], 0o600))
	require.Len(t, b.check().Problems, 1)
	assert.Contains(t, b.check().Problems[0].Text, "2 of its lines")

	b.overwrite(nil)
	assert.Equal(t, 38, b.repair().Events)
}
