package ecs_test

import (
	"fmt"
	"testing"

	"github.com/tandem2d/tandem/ecs"
)

type (
	ping int
	pong int
)

func TestEventsOfAllTypesArriveInOrderAtDelivery(t *testing.T) {
	w := ecs.NewWorld()
	pings, pongs := ecs.SenderOf[ping](w), ecs.SenderOf[pong](w)
	want(t, "HasListeners", pings.HasListeners(), false)
	var heard []int
	ecs.Subscribe(w, func(_ ecs.Entity, n ping) {
		heard = append(heard, int(n))
		pongs.Send(pong(10 * n))
	})
	ecs.Subscribe(w, func(_ ecs.Entity, n pong) { heard = append(heard, int(n)) })
	want(t, "HasListeners", pings.HasListeners(), true)
	pings.Send(1)
	pongs.Send(2)
	pings.Send(3)
	want(t, "before delivery", len(heard), 0)
	w.Deliver()
	want(t, "first delivery", fmt.Sprint(heard), "[1 2 3]")
	w.Deliver()
	w.Deliver()
	want(t, "later deliveries", fmt.Sprint(heard), "[1 2 3 10 30]")
}

func TestAddressedHandlerStopsWithItsEntityOrSubscription(t *testing.T) {
	w := ecs.NewWorld()
	bullet, other, pings := w.Spawn(), w.Spawn(), ecs.SenderOf[ping](w)
	var bulletHeard, otherHeard, allHeard int
	ecs.SubscribeTo(w, bullet, func(ping) {
		bulletHeard++
		w.Destroy(bullet)
	})
	var once *ecs.Subscription
	once = ecs.SubscribeTo(w, other, func(ping) {
		otherHeard++
		once.Cancel()
		once.Cancel()
	})
	ecs.Subscribe(w, func(ecs.Entity, ping) { allHeard++ })
	for _, to := range []ecs.Entity{{}, bullet, bullet, other, other} {
		pings.SendTo(to, 0)
	}
	w.Deliver()
	want(t, "heard", [3]int{bulletHeard, otherHeard, allHeard}, [3]int{1, 1, 5})
}

func TestInboxNeitherLosesNorRepeats(t *testing.T) {
	w := ecs.NewWorld()
	pings, inbox := ecs.SenderOf[ping](w), ecs.NewInbox[ping](w)
	sent, read := ping(0), ping(0)
	for frame, steps := range []int{0, 3, 1, 0, 8, 2, 0} {
		for range steps {
			pings.Send(sent)
			sent++
			w.Deliver()
		}
		for _, n := range inbox.Read() {
			want(t, "event", n, read)
			if read++; frame == 4 {
				break
			}
		}
	}
	want(t, "events read", read, sent)
	inbox.Close()
	want(t, "HasListeners", pings.HasListeners(), false)
}

func TestUnreadBacklogIsCappedAndReportedOnce(t *testing.T) {
	w := ecs.NewWorld()
	errs, pings := collectErrors(w), ecs.SenderOf[ping](w)
	ignored, attended := ecs.NewInbox[ping](w), ecs.NewInbox[ping](w)
	read := 0
	for _, burst := range []int{ecs.MaxBacklog + 5, 1, 1} {
		for range burst {
			pings.Send(0)
		}
		w.Deliver()
		for range attended.Read() {
			read++
		}
	}
	want(t, "read", read, ecs.MaxBacklog+7)
	want(t, "backlog", ignored.Len(), ecs.MaxBacklog+5)
	want(t, "errors", len(*errs), 1)
	wantMention(t, (*errs)[0].Error(), "ping", "unread")
}

func TestPanickingHandlerIsReported(t *testing.T) {
	w := ecs.NewWorld()
	errs, heard := collectErrors(w), 0
	ecs.Subscribe(w, func(ecs.Entity, ping) { panic("oops") })
	ecs.Subscribe(w, func(ecs.Entity, ping) { heard++ })
	ecs.SenderOf[ping](w).Send(0)
	w.Deliver()
	want(t, "heard", heard, 1)
	want(t, "errors", fmt.Sprint(*errs), "[a handler of ping panicked: oops]")
}

func TestCommandsApplyInTheOrderOfTheirForks(t *testing.T) {
	w := ecs.NewWorld()
	e, doomed, inbox := w.Spawn(Velocity{}, Position{}), w.Spawn(), ecs.NewInbox[ping](w)
	var commands ecs.Commands
	first, second := commands.Fork(), commands.Fork()
	ecs.QueueSet(second, e, Health{2})
	ecs.QueueAdd(first, e, Health{1})
	ecs.QueueAdd(&commands, e, Health{3})
	ecs.QueueRemove[Velocity](first, e)
	ecs.QueueSetEnabled[Position](first, e, false)
	ecs.QueueSend(first, e, ping(4))
	first.Destroy(doomed)
	ecs.QueueSet(second, doomed, Health{})
	commands.AddTag(e, "a")
	commands.AddTag(e, "b")
	commands.RemoveTag(e, "a")
	commands.SetActive(e, false)
	commands.Spawn(ecs.Name("new"))
	commands.Apply(w)
	commands.Apply(w)
	w.Deliver()

	want(t, "Health", ecs.Read[Health](w).MustGet(e), Health{2})
	want(t, "has Velocity", ecs.Read[Velocity](w).Has(e), false)
	want(t, "Position enabled", ecs.Read[Position](w).Enabled(e), false)
	want(t, "tags", fmt.Sprint(w.Tags(e)), "[b]")
	want(t, "active", w.Active(e), false)
	want(t, "events", inbox.Len(), 1)
	want(t, "entities", w.Len(), 2)
	want(t, "spawned", len(w.FindAll("new")), 1)
}

func TestANilErrorIsNoReport(t *testing.T) {
	w, reports := ecs.NewWorld(), 0
	w.SetErrorHandler(func(error) { reports++ })
	w.Report(nil)
	w.Report(ecs.ErrCycle)
	w.Deliver()
	want(t, "reports", reports, 1)
}
