package script

import (
	"maps"
	"reflect"
	"slices"

	"github.com/tandem2d/tandem/internal/deep"
	"github.com/tandem2d/tandem/internal/history"
)

// past is the scripts' history. Hosts, bindings, instances and the scripts themselves keep
// their addresses, so the closures and pointers that refer to them stay good.
type past struct {
	runtime  *runtime
	hosts    *history.Log[savedHost]
	fields   *history.Log[[]savedFields]
	revision history.Ring[int]
}

type savedHost struct {
	at       *host
	host     host
	bindings []savedBinding
}

type savedBinding struct {
	binding  binding
	instance instance
}

type savedFields struct {
	of   Self
	copy deep.Copy
}

func (r *runtime) newHistory(depth int) history.Owner {
	r.past = &past{r, history.NewLog[savedHost](depth), history.NewLog[[]savedFields](depth), history.NewRing[int](depth)}
	for e := range r.hosts {
		r.touchStructure(e)
	}
	return history.Owners{
		history.List(depth, &r.pending), history.List(depth, &r.withProblems),
		history.Value(depth, &r.suspended), history.Value(depth, &r.needsRebind), r.past,
	}
}

func (p *past) Save() history.Counts {
	p.runtime.touchExposed()
	*p.revision.Push() = p.runtime.revision
	counts := p.hosts.Save(p.saveHost)
	counts.Add(p.fields.Save(p.saveFields))
	return counts
}

func (p *past) saveHost(index uint32, into *savedHost) {
	*into = savedHost{at: p.runtime.indexed.Get(index), bindings: slices.Delete(into.bindings, 0, len(into.bindings))}
	if into.at == nil {
		return
	}
	into.host = *into.at
	for _, b := range into.at.bindings {
		saved := savedBinding{binding: *b}
		if b.instance != nil {
			saved.instance = b.instance.clone()
		}
		into.bindings = append(into.bindings, saved)
	}
}

func (in *instance) clone() instance {
	c := *in
	c.subscriptions, c.applied = slices.Clone(in.subscriptions), maps.Clone(in.applied)
	return c
}

func (p *past) saveFields(index uint32, into *[]savedFields) {
	list, walker := (*into)[:0], p.runtime.internals.Walker()
	p.runtime.instances(index, func(in *instance) {
		list = slices.Grow(list, 1)[:len(list)+1] // and so reuse the copy that was there
		saved := &list[len(list)-1]
		saved.of = in.value
		walker.Save(&saved.copy, in.class.fields, reflect.ValueOf(in.value).UnsafePointer())
	})
	*into = list
}

func (p *past) Restore(back int) history.Counts {
	r := p.runtime
	r.touchExposed()
	for _, index := range p.hosts.Rewind(back) {
		r.dropHost(index)
		r.restoreHost(p.hosts.Saved(index))
		if r.reporter != nil {
			r.reporter.structureDirty.Mark(index)
		}
	}
	for _, index := range p.fields.Rewind(back) {
		for i := range *p.fields.Saved(index) {
			saved := &(*p.fields.Saved(index))[i]
			saved.copy.Restore(reflect.ValueOf(saved.of).UnsafePointer())
		}
		if r.reporter != nil {
			r.reporter.touched.Mark(index)
		}
	}
	if revision := p.revision.Pop(back); *revision != r.revision { // classes are code, and do not go back
		r.needsRebind = true
	}
	counts := p.hosts.Restored()
	counts.Add(p.fields.Restored())
	return counts
}

// dropHost ends the instances at an entity index, with no hook.
func (r *runtime) dropHost(index uint32) {
	h := r.indexed.Get(index)
	if h == nil {
		return
	}
	for _, b := range h.bindings {
		if in := b.instance; in != nil {
			in.state, in.detached = Unbound, true
			in.class.roster.follow(in)
			delete(r.exposed, in)
		}
	}
	r.removeHost(h.entity)
}

func (r *runtime) restoreHost(saved *savedHost) {
	if saved.at == nil {
		return
	}
	*saved.at = saved.host
	r.addHost(saved.at)
	for i, b := range saved.at.bindings {
		*b = saved.bindings[i].binding
		if in := b.instance; in != nil {
			place, exposed := in.place, in.exposed
			*in = saved.bindings[i].instance.clone()
			in.place = place
			in.class.roster.follow(in)
			if exposed {
				r.expose(in)
			}
		}
	}
}

func (p *past) Close() { p.runtime.past = nil }
