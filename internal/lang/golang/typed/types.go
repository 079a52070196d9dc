package typed

import "go/types"

// ErrorType is the predeclared type error.
var ErrorType = types.Universe.Lookup("error").Type()

// IsError reports whether a type's values are errors.
func IsError(t types.Type) bool {
	return t != nil && t != types.Typ[types.Invalid] && types.Implements(t, ErrorType.Underlying().(*types.Interface))
}

// Is reports whether a type, which may be nil, has an underlying type of one sort, such as [*types.Map].
func Is[T types.Type](t types.Type) (is bool) {
	if t != nil {
		_, is = t.Underlying().(T)
	}
	return is
}

// IsBasic reports whether a type, which may be nil, is a basic one with some property.
func IsBasic(t types.Type, property types.BasicInfo) bool {
	return Is[*types.Basic](t) && t.Underlying().(*types.Basic).Info()&property != 0
}

// ElementOf returns the type of what a collection, a channel or a pointer holds; or nil.
func ElementOf(t types.Type) types.Type {
	if t != nil {
		if holder, ok := t.Underlying().(interface{ Elem() types.Type }); ok {
			return holder.Elem()
		}
	}
	return nil
}

// NamedOf returns the named type that a type is or points to, or nil.
func NamedOf(t types.Type) *types.Named {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, _ := types.Unalias(t).(*types.Named)
	return named
}

// Receiver returns the named type that a method belongs to, or nil.
func Receiver(fn *types.Func) *types.Named {
	if recv := fn.Signature().Recv(); recv != nil {
		return NamedOf(recv.Type())
	}
	return nil
}

// IsAbstract reports whether a function is a method of an interface.
func IsAbstract(fn *types.Func) bool {
	return fn.Signature().Recv() != nil && types.IsInterface(fn.Signature().Recv().Type())
}

// Implements reports whether a pointer to a type can be put into an interface.
func Implements(t, face types.Type) bool {
	return types.Implements(types.NewPointer(t), face.Underlying().(*types.Interface))
}

// MethodsOf returns all that can be called on a variable of a type.
func MethodsOf(t types.Type) *types.MethodSet {
	if !types.IsInterface(t) {
		t = types.NewPointer(t)
	}
	return types.NewMethodSet(t)
}

// MethodOf returns a type's method that has the name of another, or nil.
func MethodOf(t types.Type, like *types.Func) *types.Func {
	found, _, _ := types.LookupFieldOrMethod(t, true, like.Pkg(), like.Name())
	method, _ := found.(*types.Func)
	return method
}

// Short names a function as people do: "Open", or "Store.Get".
func Short(fn *types.Func) string {
	if named := Receiver(fn); named != nil {
		return named.Obj().Name() + "." + fn.Name()
	}
	return fn.Name()
}

// Global reports whether an object is declared at the top of a package.
func Global(o types.Object) bool { return o != nil && o.Pkg() != nil && o.Parent() == o.Pkg().Scope() }
