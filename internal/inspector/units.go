package inspector

import (
	"reflect"

	"github.com/tandem2d/tandem/bridge/physics"
)

// quantity is what a number measures.
type quantity struct {
	unit     string
	unsigned bool // it cannot be negative
}

// quantityOf describes a struct's field. A game's own gives its unit in a tag, such as `unit:"m/s"`.
func (s *sheet) quantityOf(owner reflect.Type, f reflect.StructField) quantity {
	if unit, ok := f.Tag.Lookup("unit"); ok {
		return quantity{unit: unit}
	}
	if !isBuiltIn(owner) {
		return quantity{}
	}
	if f.Type.Name() == "Layers" {
		return quantity{unit: "bits"}
	}
	name := owner.Name() + "." + f.Name
	if joint := peek[physics.Joint](s.world, s.selected); joint != nil && joint.Type == physics.PrismaticJoint {
		switch name {
		case "Limit.Lower", "Limit.Upper":
			return quantity{unit: "m"}
		case "Motor.Speed":
			return quantity{unit: "m/s"}
		case "Motor.Max":
			return quantity{"N", true}
		}
	}
	if unit, ok := magnitudeUnit(name); ok {
		return quantity{unit, true}
	}
	return quantity{unit: signedUnit(name)}
}

// magnitudeUnit knows the built-in fields that cannot be negative.
func magnitudeUnit(name string) (unit string, ok bool) {
	switch name {
	case "Collider.Friction", "Collider.Restitution", "Joint.Correction", "Spring.DampingRatio", "Camera.Zoom",
		"Light.Intensity", "Light.Softness", "Water.Reflectivity", "TextStyle.LineSpacing":
		return "", true
	case "Joint.Length", "Mover.StepHeight", "Camera.Height", "Camera.Width", "Sprite.Outline", "Light.Radius",
		"Water.Amplitude", "Water.Wavelength", "TextStyle.Size", "TextStyle.Wrap":
		return "m", true
	case "Body.Mass", "Mass.Total":
		return "kg", true
	case "Mass.Inertia":
		return "kg·m²", true
	case "Collider.Density":
		return "kg/m²", true
	case "Body.LinearDamping", "Body.AngularDamping":
		return "1/s", true
	case "Joint.MaxForce", "Joint.BreakForce":
		return "N", true
	case "Joint.MaxTorque", "Joint.BreakTorque", "Motor.Max":
		return "N·m", true
	case "Spring.Hz", "Settings.Hz":
		return "Hz", true
	case "Mover.MaxSlope":
		return "rad", true
	case "Water.Period", "Time.Delta", "Time.Step", "Time.Elapsed":
		return "s", true
	}
	return "", false
}

func signedUnit(name string) string {
	switch name {
	case "Transform.Position", "Pose.Position", "Affine.Origin", "Mass.Center", "Viewer.Offset",
		"Joint.AnchorA", "Joint.AnchorB", "Joint.Target":
		return "m"
	case "Transform.Rotation", "Pose.Rotation", "World.Rotation", "Rest.Angle", "Limit.Lower", "Limit.Upper":
		return "rad"
	case "Velocity.Linear", "Mover.Velocity", "Collider.SurfaceSpeed":
		return "m/s"
	case "Settings.Gravity":
		return "m/s²"
	case "Velocity.Angular", "Motor.Speed":
		return "rad/s"
	case "ConstantForce.Force", "Reaction.Force":
		return "N"
	case "ConstantForce.Torque", "Reaction.Torque":
		return "N·m"
	case "Region.X", "Region.Y", "Region.Width", "Region.Height", "Resolution.Width", "Resolution.Height":
		return "px"
	}
	return ""
}
