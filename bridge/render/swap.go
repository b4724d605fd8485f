package render

import (
	"errors"
	"fmt"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/internal/seam"
)

// SetBackend moves to another backend between two frames, fills it from the
// world, and closes the old one. If the new one fails or lacks something that is
// being drawn, the old one stays, the error says why, and the caller keeps the new one.
func (b pipeline) SetBackend(backend driver.Backend) error {
	if b.closed {
		return errors.New("render: the bridge is closed")
	}
	b.Push() // so that whatever is found wrong next is the new backend's doing
	old, oldInfo := b.backend, b.host.info
	info, err := infoOf(backend)
	if err != nil {
		return fmt.Errorf("cannot change from the %s renderer: the new one's %w", oldInfo.Name, err)
	}
	b.host.textures.dropUnused()
	b.canvas.images.drop(0)
	err = b.host.textures.fits(info)
	if err == nil {
		err = b.mirrorFor(info)
	}
	if err == nil {
		err = b.fill(backend)
	}
	if err != nil {
		_ = b.mirrorFor(oldInfo) // it finds only what has been reported before
		b.host.textures.dropUnused()
		b.fillBatch()
		return fmt.Errorf("cannot change from the %s renderer to %s: %w", oldInfo.Name, info.Name, err)
	}

	b.backend = backend
	b.markFilled()
	b.host.textures.retry()
	b.canvas.validator.reported = 0
	if err := closeBackend(old); err != nil {
		b.host.report(fmt.Errorf("closing the %s renderer: %w", oldInfo.Name, err))
	}
	return nil
}

// restore fills a backend anew once its lost device is back. If that fails, the next frame tries again.
func (b *Bridge) restore() (err error) {
	defer seam.Catch("Restore", &err)
	if restorer, can := b.backend.(driver.Restorer); can && !b.emptied {
		b.emptied, err = restorer.Restore()
	}
	if err == nil && b.emptied {
		if err = b.fill(b.backend); err == nil {
			b.markFilled()
		}
	}
	return err
}

// markFilled records that the backend holds what fill gave it, and no more.
func (b *Bridge) markFilled() {
	b.graph.pool.drop()
	b.outbox.forgetTextures()
	b.drawables.table.markUploaded()
	b.fillBatch()
	b.graph.shaders.list, b.emptied = nil, false
}

// mirrorFor mirrors every component anew for a backend, and returns the first that it newly leaves out.
func (b *Bridge) mirrorFor(info driver.Info) (first error) {
	t, limits := b.drawables.table, info.Limits
	if limits.Instances > 0 && t.instances.Len() > limits.Instances || limits.Points > 0 && t.points.points.Len() > limits.Points {
		return fmt.Errorf("the world needs %d objects and %d points, which is beyond its limits of %d and %d",
			t.instances.Len(), t.points.points.Len(), limits.Instances, limits.Points)
	}
	report := b.host.report
	defer func() { b.host.report = report }()
	b.host.info, b.host.report = info, func(err error) {
		if first == nil {
			first = err
		}
	}
	b.drawables.compareAll()
	b.effects.compareAll()
	return first
}

// fill gives an empty backend all that the bridge expects it to retain.
func (b *Bridge) fill(backend driver.Backend) error {
	t := b.drawables.table
	instances, points := allRows(t.instances.Len()), allRows(t.points.points.Len())
	_, err := uploadTo(backend, &driver.Batch{
		Instances: publish(&t.instances, instances), DirtyInstances: instances,
		Points: publish(&t.points.points, points), DirtyPoints: points,
		CreateTextures: b.host.images.all(),
	})
	return err
}

func allRows(n int) []driver.Range {
	if n == 0 {
		return nil
	}
	return []driver.Range{{Count: uint32(n)}}
}
